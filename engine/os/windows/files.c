/* carom.manifest makes UTF-8 the code page, so the narrow functions take any path. That holds for
 * Lua's own fopen too. */
#include "os/files.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/errors.h"

const char PATH_SEPARATORS[] = "/\\";

/* Shares everything, so that an editor can save a file while Carom looks at it. */
static HANDLE open_existing(const char *path, DWORD access) {
    return CreateFileA(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static bool turn_slashes(char *path) {
    for (char *at = path; (at = strchr(at, '\\'));) *at = '/';
    return true;
}

/* Windows answers \\?\C:\folder or \\?\UNC\server\folder, which would not allow a ".." after it. */
bool path_resolve(const char *path, char resolved[PATH_LIMIT]) {
    HANDLE file = open_existing(path, 0);
    if (file == INVALID_HANDLE_VALUE) return failed();
    wchar_t wide[PATH_LIMIT];
    DWORD length = GetFinalPathNameByHandleW(file, wide, PATH_LIMIT, VOLUME_NAME_DOS);
    CloseHandle(file);
    /* Some drives, such as those that a cloud service mounts, know no final path. */
    if (length == 0 || length >= PATH_LIMIT)
        return _fullpath(resolved, path, PATH_LIMIT) && turn_slashes(resolved);
    bool is_remote = !wcsncmp(wide, L"\\\\?\\UNC\\", 8);
    wchar_t *start = wide + (is_remote ? 6 : 4);
    if (is_remote) *start = '\\';
    return WideCharToMultiByte(CP_UTF8, 0, start, -1, resolved, PATH_LIMIT, NULL, NULL)
               ? turn_slashes(resolved)
               : failed();
}

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static bool describe(HANDLE file, FileInfo *info) {
    static const uint64_t TENTHS_OF_MICROSECONDS_TO_1970 = 116444736000000000;
    *info = (FileInfo){.kind = FILE_IS_OTHER, .is_writable = true};
    if (GetFileType(file) != FILE_TYPE_DISK) return true;
    BY_HANDLE_FILE_INFORMATION facts;
    if (!GetFileInformationByHandle(file, &facts)) return failed();
    bool is_folder = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    uint64_t time =
        joined(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime);
    *info = (FileInfo){
        .kind = is_folder ? FILE_IS_FOLDER : FILE_IS_ORDINARY,
        .size = joined(facts.nFileSizeHigh, facts.nFileSizeLow),
        .modified = (double)(int64_t)(time - TENTHS_OF_MICROSECONDS_TO_1970) * 1e-7,
        .device = facts.dwVolumeSerialNumber,
        .number = joined(facts.nFileIndexHigh, facts.nFileIndexLow),
        .is_writable = is_folder || !(facts.dwFileAttributes & FILE_ATTRIBUTE_READONLY),
    };
    return true;
}

bool file_describe(const char *path, FileInfo *info) {
    HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) return failed();
    bool done = describe(file, info);
    CloseHandle(file);
    return done;
}

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

bool stream_describe(FILE *stream, FileInfo *info) {
    return describe(handle_of(stream), info);
}

/* _isatty says yes to NUL as well. */
bool stream_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode);
}

bool stream_sync(FILE *stream) {
    return FlushFileBuffers(handle_of(stream)) || failed();
}

FILE *file_open_at_once(const char *path) {
    HANDLE file = open_existing(path, GENERIC_READ);
    if (file == INVALID_HANDLE_VALUE) {
        failed();
        return NULL;
    }
    int descriptor = _open_osfhandle((intptr_t)file, _O_RDONLY | _O_NOINHERIT);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, "rb");
    if (descriptor < 0) CloseHandle(file);
    if (descriptor >= 0 && !stream) _close(descriptor);
    return stream;
}

bool file_create(const char *path) {
    HANDLE file = CreateFileA(path, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
    return file == INVALID_HANDLE_VALUE ? failed() : CloseHandle(file);
}

bool file_create_temporary(char path[PATH_LIMIT]) {
    static unsigned made;
    char folder[PATH_LIMIT / 2];
    if (!GetTempPathA(sizeof folder, folder)) return failed();
    do {
        snprintf(path, PATH_LIMIT, "%scarom_%lxx%x", folder, GetCurrentProcessId(), made++);
        if (file_create(path)) return turn_slashes(path);
    } while (errno == EEXIST);
    return false;
}

/* A virus scanner or an indexer may hold either file open for a moment, which forbids the move.
 * Permissions come from the folder. */
bool file_replace(const char *draft, const char *path) {
    for (DWORD pause = 1; !MoveFileExA(draft, path, MOVEFILE_REPLACE_EXISTING); pause *= 2) {
        failed();
        if (errno != EACCES || pause > 500) return false;
        Sleep(pause);
    }
    return true;
}

void *file_map(const char *path, size_t *size) {
    HANDLE file = open_existing(path, GENERIC_READ);
    if (file == INVALID_HANDLE_VALUE) return NULL;
    FileInfo info;
    *size = describe(file, &info) ? info.size : 0;
    HANDLE mapping = CreateFileMappingA(file, NULL, PAGE_READONLY, 0, 0, NULL);
    CloseHandle(file);
    if (!mapping) return NULL;
    void *memory = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, *size);
    CloseHandle(mapping);
    return memory;
}

void file_unmap(void *memory, size_t size) {
    (void)size;
    UnmapViewOfFile(memory);
}

/* Making a drive's root is refused, though it exists. */
bool folder_make(const char *path) {
    return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES || CreateDirectoryA(path, NULL) ||
           failed() || errno == EEXIST;
}

/* The narrow search has no room for a long Japanese name, which takes three bytes a character. */
struct Listing {
    HANDLE search;
    WIN32_FIND_DATAW found;
    bool is_done;
    char name[3 * MAX_PATH];
};

Listing *listing_open(const char *folder) {
    wchar_t pattern[PATH_LIMIT + 2];
    Listing *listing = calloc(1, sizeof *listing);
    if (!listing) return NULL;
    if (MultiByteToWideChar(CP_UTF8, 0, folder, -1, pattern, PATH_LIMIT)) {
        listing->search = FindFirstFileW(wcscat(pattern, L"\\*"), &listing->found);
        if (listing->search != INVALID_HANDLE_VALUE) return listing;
    }
    failed();
    free(listing);
    return NULL;
}

void listing_close(Listing *listing) {
    FindClose(listing->search);
    free(listing);
}

const char *listing_next(Listing *listing) {
    if (listing->is_done) return NULL;
    WideCharToMultiByte(CP_UTF8, 0, listing->found.cFileName, -1, listing->name,
                        sizeof listing->name, NULL, NULL);
    listing->is_done = !FindNextFileW(listing->search, &listing->found);
    return listing->name;
}

/* The first is the one that comes with carom.exe. */
bool font_folder(size_t number, char path[PATH_LIMIT]) {
    enum { ROOM = PATH_LIMIT - sizeof "/fonts" };
    if (number == 0 && GetModuleFileNameA(NULL, path, ROOM))
        strcpy(path + path_folder_length(path), "fonts");
    else if (number == 1 && GetWindowsDirectoryA(path, ROOM))
        strcat(path, "/Fonts");
    else
        return false;
    return turn_slashes(path);
}
