package denoise

import "golang.org/x/sys/windows"

// openLibrary looks for the library's own dependencies beside it.
func openLibrary(path string) (uintptr, error) {
	handle, err := windows.LoadLibraryEx(path, 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH)
	return uintptr(handle), err
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

func goString(text *byte) string { return windows.BytePtrToString(text) }
