package js

import (
	"math/bits"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
	"modernc.org/memory"
)

// The functions below are QuickJS's allocator, which it asks for what is above 512 bytes and for the pages
// that it carves smaller things from. Each runtime has an arena of its own, so it takes no lock, and
// closing the runtime returns its memory without visiting any object.

const (
	// chunkSize is how much is mapped at a time. Only what is touched takes memory.
	chunkSize = 1<<20 - 1<<10
	// maxCarved is the size above which a block is mapped by itself, and unmapped when it is freed.
	maxCarved = 128 << 10
	// header holds a block's usable size, and keeps the block aligned.
	header = 16
	// Each doubling of size has 1<<classBits classes, so an eighth at most is wasted.
	classBits = 3
)

type arena struct {
	system    memory.Allocator
	next, end uintptr                  // what is left of the last chunk
	free      [18 << classBits]uintptr // a list for each class, linked through the blocks
}

// classOf returns the class of a size up to maxCarved, and the usable size of its blocks.
func classOf(size uintptr) (class int, usable uintptr) {
	size = max(size, header<<classBits+1) - 1
	shift := bits.Len(uint(size)) - 1 - classBits
	return shift<<classBits + int(size>>shift)&(1<<classBits-1), (size>>shift + 1) << shift
}

func usableSize(block uintptr) uintptr {
	if block == 0 {
		return 0
	}
	return *at[uintptr](block - header)
}

// allocate returns zero if the system has no memory.
func (a *arena) allocate(size uintptr) (block uintptr) {
	if size > maxCarved {
		size += size / 8 // such a block is mostly an array that grows
		start, err := a.system.UintptrMalloc(int(size + header))
		if err != nil {
			return 0
		}
		*at[uintptr](start) = size
		return start + header
	}
	class, usable := classOf(size)
	if block = a.free[class]; block != 0 {
		a.free[class] = *at[uintptr](block)
		return block
	}
	if a.end-a.next < header+usable {
		chunk, err := a.system.UintptrMalloc(chunkSize)
		if err != nil {
			return 0
		}
		if a.end != 0 { // most pages never fill the first
			prefault(chunk, chunkSize)
		}
		a.next, a.end = chunk, chunk+chunkSize
	}
	*at[uintptr](a.next) = usable
	block, a.next = a.next+header, a.next+header+usable
	return block
}

func (a *arena) release(block uintptr) {
	switch usable := usableSize(block); {
	case usable > maxCarved:
		_ = a.system.UintptrFree(block - header) // it fails only if the system will not unmap what it mapped
	case usable > 0:
		class, _ := classOf(usable)
		*at[uintptr](block), a.free[class] = a.free[class], block
	}
}

// admit says whether the heap may grow by size bytes. Past the limit the script is stopped at its
// next poll, and a margin keeps small allocations working until then.
func (r *Runtime) admit(state *lib.TJSMallocState, size int64) bool {
	limit := r.options.MemoryLimit
	total := int64(state.Fmalloc_size) + size
	if limit == 0 || total <= limit {
		return true
	}
	r.overLimit = true
	if size >= 0 && total <= limit+limit/8 {
		return true
	}
	r.stop(ErrMemory)
	return false
}

func arenaMalloc(tls *libc.TLS, state uintptr, size lib.Size_t) uintptr {
	return arenaRealloc(tls, state, 0, size)
}

func arenaFree(tls *libc.TLS, state, block uintptr) { arenaRealloc(tls, state, block, 0) }

func arenaRealloc(_ *libc.TLS, address, old uintptr, wanted lib.Size_t) (block uintptr) {
	state := at[lib.TJSMallocState](address)
	r, size, before := at[Runtime](state.Fopaque), uintptr(wanted), usableSize(old)
	if size <= before && size > before/2 {
		return old
	}
	if size > before && !r.admit(state, int64(size-before)) {
		return 0
	}
	if size > 0 {
		if block = r.arena.allocate(size); block == 0 {
			r.stop(ErrMemory)
			return 0
		}
		if kept := min(size, before); kept > 0 {
			copy(unsafe.Slice(at[byte](block), kept), unsafe.Slice(at[byte](old), kept))
		}
	}
	r.arena.release(old)
	state.Fmalloc_size += lib.Size_t(usableSize(block) - before)
	return block
}

func arenaUsableSize(_ *libc.TLS, block uintptr) lib.Size_t { return lib.Size_t(usableSize(block)) }
