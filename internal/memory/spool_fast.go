package memory

import "github.com/kindling/kindling/internal/codec"

// AppendNumbers is AppendRecord for two numbers, small enough to be inlined. It reports false, having done nothing,
// if the block is full.
func (s *Spool) AppendNumbers(key, value *[8]byte) bool {
	n := len(s.pending)
	if cap(s.pending)-n < len(codec.Numbers{}) {
		return false
	}
	s.pending = s.pending[:n+len(codec.Numbers{})]
	(*codec.Numbers)(s.pending[n:]).Set(key, value)
	return true
}
