//go:build !linux

package js

func prefault(_, _ uintptr) {}
