/* Preloaded by test_system.py, to show a process another system than the one it runs on. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Fails with the error number in FOLDER_FSYNC or FILE_FSYNC. With FSYNC_WORKS_AGAIN, the next call does not. */
int fsync(int file) {
    static __thread int has_failed;
    struct stat status;
    fstat(file, &status);
    const char *error = getenv(S_ISDIR(status.st_mode) ? "FOLDER_FSYNC" : "FILE_FSYNC");
    has_failed = error && !(has_failed && getenv("FSYNC_WORKS_AGAIN"));
    if (!has_failed) return 0;
    errno = atoi(error);
    return -1;
}

/* Looks for /proc and /sys below FAKE_ROOT. */
int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    const char *root = getenv("FAKE_ROOT");
    char moved[PATH_MAX];
    if (root && (!strncmp(path, "/proc/", 6) || !strncmp(path, "/sys/", 5))) {
        snprintf(moved, sizeof moved, "%s%s", root, path);
        path = moved;
    }
    int (*real)(const char *, int, ...) = dlsym(RTLD_NEXT, "open64");
    return real(path, flags, mode);
}
