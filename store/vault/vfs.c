/* The VFS. Reads and writes go to Go, the log gets another name, and all else is the system's. */
#include <string.h>

#include "_cgo_export.h"
#include "vfs.h"

typedef struct {
  sqlite3_file base;
  uintptr_t handle;       /* of the Go side */
  sqlite3_filename names; /* of a log, which must outlive it */
  sqlite3_int64 system[]; /* the system's file, aligned as SQLite would */
} vault_file;

static sqlite3_vfs *system_vfs;

static vault_file *own(sqlite3_file *f) { return (vault_file *)f; }
static sqlite3_file *below(sqlite3_file *f) { return (sqlite3_file *)own(f)->system; }
static const sqlite3_io_methods *io(sqlite3_file *f) { return below(f)->pMethods; }

int vault_read(sqlite3_file *system, void *buffer, int size, sqlite3_int64 offset) {
  return system->pMethods->xRead(system, buffer, size, offset);
}

int vault_write(sqlite3_file *system, const void *buffer, int size, sqlite3_int64 offset) {
  return system->pMethods->xWrite(system, buffer, size, offset);
}

static int file_close(sqlite3_file *f) {
  if (own(f)->handle) vaultClose(own(f)->handle);
  int rc = io(f) ? io(f)->xClose(below(f)) : SQLITE_OK;
  sqlite3_free_filename(own(f)->names);
  return rc;
}

static int file_read(sqlite3_file *f, void *buffer, int size, sqlite3_int64 offset) {
  return vaultRead(own(f)->handle, buffer, size, offset);
}

static int file_write(sqlite3_file *f, const void *buffer, int size, sqlite3_int64 offset) {
  return vaultWrite(own(f)->handle, (void *)buffer, size, offset);
}

/* Without this capability SQLite reads overflow pages whole, and caches them. */
static int file_characteristics(sqlite3_file *f) {
  return io(f)->xDeviceCharacteristics(below(f)) & ~SQLITE_IOCAP_SUBPAGE_READ;
}

static int file_truncate(sqlite3_file *f, sqlite3_int64 size) { return io(f)->xTruncate(below(f), size); }
static int file_sync(sqlite3_file *f, int flags) { return io(f)->xSync(below(f), flags); }
static int file_size(sqlite3_file *f, sqlite3_int64 *size) { return io(f)->xFileSize(below(f), size); }
static int file_lock(sqlite3_file *f, int level) { return io(f)->xLock(below(f), level); }
static int file_unlock(sqlite3_file *f, int level) { return io(f)->xUnlock(below(f), level); }
static int file_reserved(sqlite3_file *f, int *held) { return io(f)->xCheckReservedLock(below(f), held); }
static int file_control(sqlite3_file *f, int op, void *arg) { return io(f)->xFileControl(below(f), op, arg); }
static int file_sector(sqlite3_file *f) { return io(f)->xSectorSize(below(f)); }
static int shm_lock(sqlite3_file *f, int first, int n, int flags) { return io(f)->xShmLock(below(f), first, n, flags); }
static void shm_barrier(sqlite3_file *f) { io(f)->xShmBarrier(below(f)); }
static int shm_unmap(sqlite3_file *f, int remove) { return io(f)->xShmUnmap(below(f), remove); }

static int shm_map(sqlite3_file *f, int region, int size, int extend, void volatile **mapped) {
  return io(f)->xShmMap(below(f), region, size, extend, mapped);
}

static const sqlite3_io_methods methods = {
    .iVersion = 2,
    .xClose = file_close,
    .xRead = file_read,
    .xWrite = file_write,
    .xTruncate = file_truncate,
    .xSync = file_sync,
    .xFileSize = file_size,
    .xLock = file_lock,
    .xUnlock = file_unlock,
    .xCheckReservedLock = file_reserved,
    .xFileControl = file_control,
    .xSectorSize = file_sector,
    .xDeviceCharacteristics = file_characteristics,
    .xShmMap = shm_map,
    .xShmLock = shm_lock,
    .xShmBarrier = shm_barrier,
    .xShmUnmap = shm_unmap,
};

/* Returns the name on disk of a file beside the database, for sqlite3_free_filename, or NULL without memory. */
static sqlite3_filename on_disk(const char *name) {
  int stem = (int)strlen(name) - (int)strlen("-wal");
  int is_log = stem >= 0 && strcmp(name + stem, "-wal") == 0;
  char *path = is_log ? sqlite3_mprintf("%.*s" VAULT_LOG_SUFFIX, stem, name) : sqlite3_mprintf("%s", name);
  sqlite3_filename names = path ? sqlite3_create_filename(path, "", "", 0, NULL) : NULL;
  sqlite3_free(path);
  return names;
}

static int vfs_open(sqlite3_vfs *vfs, sqlite3_filename name, sqlite3_file *f, int flags, int *opened) {
  memset(f, 0, vfs->szOsFile);
  int kind = flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL | SQLITE_OPEN_MAIN_JOURNAL);
  uintptr_t parent = 0;
  if (!kind || !name) return SQLITE_CANTOPEN;
  if (kind == SQLITE_OPEN_MAIN_DB) {
    parent = (uintptr_t)sqlite3_uri_int64(name, VAULT_KEY_PARAMETER, 0);
    if (!parent) return SQLITE_CANTOPEN;
  } else if (kind == SQLITE_OPEN_WAL) {
    parent = own(sqlite3_database_file_object(name))->handle;
    name = own(f)->names = on_disk(name);
    if (!name) return SQLITE_NOMEM;
  }
  int rc = vaultOpen(below(f), kind, parent, &own(f)->handle);
  if (rc == SQLITE_OK) rc = system_vfs->xOpen(system_vfs, name, below(f), flags, opened);
  if (rc == SQLITE_OK) {
    f->pMethods = &methods;
  } else {
    file_close(f);
  }
  return rc;
}

static int vfs_delete(sqlite3_vfs *vfs, const char *name, int sync_folder) {
  (void)vfs;
  sqlite3_filename path = on_disk(name);
  int rc = path ? system_vfs->xDelete(system_vfs, path, sync_folder) : SQLITE_NOMEM;
  sqlite3_free_filename(path);
  return rc;
}

static int vfs_access(sqlite3_vfs *vfs, const char *name, int flags, int *result) {
  (void)vfs;
  sqlite3_filename path = on_disk(name);
  int rc = path ? system_vfs->xAccess(system_vfs, path, flags, result) : SQLITE_NOMEM;
  sqlite3_free_filename(path);
  return rc;
}

const char *vault_register(void) {
  static sqlite3_vfs vfs;
  system_vfs = sqlite3_vfs_find(NULL);
  vfs = *system_vfs;
  vfs.iVersion = 2;
  vfs.zName = VAULT_NAME;
  vfs.szOsFile += sizeof(vault_file);
  vfs.xOpen = vfs_open;
  vfs.xDelete = vfs_delete;
  vfs.xAccess = vfs_access;
  sqlite3_vfs_register(&vfs, 0);
  return system_vfs->zName;
}

int vault_peek(const char *path, void *buffer, int size) {
  sqlite3_filename name = sqlite3_create_filename(path, "", "", 0, NULL);
  sqlite3_file *f = sqlite3_malloc(system_vfs->szOsFile);
  int rc = SQLITE_NOMEM;
  if (name && f) {
    memset(f, 0, system_vfs->szOsFile);
    rc = system_vfs->xOpen(system_vfs, name, f, SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_READONLY, NULL);
    if (rc == SQLITE_OK) rc = vault_read(f, buffer, size, 0);
    if (f->pMethods) f->pMethods->xClose(f);
  }
  sqlite3_free(f);
  sqlite3_free_filename(name);
  return rc;
}
