#ifndef CORTEXT_VAULT_VFS_H
#define CORTEXT_VAULT_VFS_H

#include <stdint.h>

#include "sqlite.h"

#define VAULT_NAME "cortext-vault"
#define VAULT_KEY_PARAMETER "vault"
/* The Unix VFS finds the database, whose mode a log takes, before the last "-". */
#define VAULT_LOG_SUFFIX "-wal_sealed"

/* Adds the VFS, and returns the name of the system's. Call it once, before the rest. */
const char *vault_register(void);

/* Reads the start of a file as it is on disk. Closing a descriptor drops every POSIX
   lock that the process has on its file, and only SQLite's VFS knows to put that off. */
int vault_peek(const char *path, void *buffer, int size);

/* Read and write a file of the system's VFS. */
int vault_read(sqlite3_file *system, void *buffer, int size, sqlite3_int64 offset);
int vault_write(sqlite3_file *system, const void *buffer, int size, sqlite3_int64 offset);

#endif
