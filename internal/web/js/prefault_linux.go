package js

import "golang.org/x/sys/unix"

// prefault has another thread take the page faults of a fresh mapping, which are a tenth of a heavy script's time.
// It changes no contents, so it does no harm if it comes after the mapping is gone.
func prefault(start, size uintptr) {
	page := uintptr(unix.Getpagesize())
	go unix.Syscall(unix.SYS_MADVISE, start&^(page-1), size, unix.MADV_POPULATE_WRITE) //nolint:errcheck // Linux before 5.14 refuses
}
