package dom

import (
	"iter"
	"slices"
	"weak"
)

// weakSet lists objects without keeping them alive. Adding one twice lists it twice.
type weakSet[T any] struct{ members []weak.Pointer[T] }

func (s *weakSet[T]) add(member *T) {
	if len(s.members) == cap(s.members) {
		s.deleteFunc(func(*T) bool { return false })
		s.members = slices.Grow(s.members, len(s.members))
	}
	s.members = append(s.members, weak.Make(member))
}

// remove drops a member, which is mostly a recent one.
func (s *weakSet[T]) remove(member *T) {
	wanted := weak.Make(member)
	for at, pointer := range slices.Backward(s.members) {
		if pointer == wanted {
			s.members = slices.Delete(s.members, at, at+1)
			return
		}
	}
}

// deleteFunc drops the members for which unwanted is true, and those that were collected.
func (s *weakSet[T]) deleteFunc(unwanted func(*T) bool) {
	s.members = slices.DeleteFunc(s.members, func(pointer weak.Pointer[T]) bool {
		member := pointer.Value()
		return member == nil || unwanted(member)
	})
}

func (s *weakSet[T]) all() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, pointer := range s.members {
			if member := pointer.Value(); member != nil && !yield(member) {
				return
			}
		}
	}
}
