/* The part of SQLite's interface that the VFS uses. go-sqlite3 links SQLite, but no
   other package can reach its header. SQLite never changes these numbers and layouts. */
#ifndef CORTEXT_VAULT_SQLITE_H
#define CORTEXT_VAULT_SQLITE_H

#define SQLITE_OK 0
#define SQLITE_NOMEM 7
#define SQLITE_IOERR 10
#define SQLITE_CORRUPT 11
#define SQLITE_CANTOPEN 14
#define SQLITE_NOTADB 26
#define SQLITE_IOERR_SHORT_READ 522

#define SQLITE_OPEN_READONLY 0x1
#define SQLITE_OPEN_MAIN_DB 0x100
#define SQLITE_OPEN_MAIN_JOURNAL 0x800
#define SQLITE_OPEN_WAL 0x80000

#define SQLITE_IOCAP_SUBPAGE_READ 0x8000

typedef long long sqlite3_int64;
typedef const char *sqlite3_filename;

typedef struct sqlite3_file {
  const struct sqlite3_io_methods *pMethods;
} sqlite3_file;

/* Version 2. The next adds memory mapping, which would bypass the cipher. */
typedef struct sqlite3_io_methods {
  int iVersion;
  int (*xClose)(sqlite3_file *);
  int (*xRead)(sqlite3_file *, void *, int, sqlite3_int64);
  int (*xWrite)(sqlite3_file *, const void *, int, sqlite3_int64);
  int (*xTruncate)(sqlite3_file *, sqlite3_int64);
  int (*xSync)(sqlite3_file *, int);
  int (*xFileSize)(sqlite3_file *, sqlite3_int64 *);
  int (*xLock)(sqlite3_file *, int);
  int (*xUnlock)(sqlite3_file *, int);
  int (*xCheckReservedLock)(sqlite3_file *, int *);
  int (*xFileControl)(sqlite3_file *, int, void *);
  int (*xSectorSize)(sqlite3_file *);
  int (*xDeviceCharacteristics)(sqlite3_file *);
  int (*xShmMap)(sqlite3_file *, int, int, int, void volatile **);
  int (*xShmLock)(sqlite3_file *, int, int, int);
  void (*xShmBarrier)(sqlite3_file *);
  int (*xShmUnmap)(sqlite3_file *, int);
} sqlite3_io_methods;

/* Version 2. */
typedef struct sqlite3_vfs {
  int iVersion, szOsFile, mxPathname;
  struct sqlite3_vfs *pNext;
  const char *zName;
  void *pAppData;
  int (*xOpen)(struct sqlite3_vfs *, sqlite3_filename, sqlite3_file *, int, int *);
  int (*xDelete)(struct sqlite3_vfs *, const char *, int);
  int (*xAccess)(struct sqlite3_vfs *, const char *, int, int *);
  void (*inherited[10])(void); /* from xFullPathname to xCurrentTimeInt64 */
} sqlite3_vfs;

sqlite3_vfs *sqlite3_vfs_find(const char *);
int sqlite3_vfs_register(sqlite3_vfs *, int);
sqlite3_filename sqlite3_create_filename(const char *, const char *, const char *, int, const char **);
void sqlite3_free_filename(sqlite3_filename);
sqlite3_int64 sqlite3_uri_int64(sqlite3_filename, const char *, sqlite3_int64);
sqlite3_file *sqlite3_database_file_object(const char *);
const char *sqlite3_errstr(int);
char *sqlite3_mprintf(const char *, ...);
void *sqlite3_malloc(int);
void sqlite3_free(void *);

#endif
