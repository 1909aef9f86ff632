package text

import (
	"bytes"
	"math/bits"

	"github.com/kindling/kindling/internal/simd"
)

// A Searcher counts the lines that contain a pattern without cutting the text into lines.
//
// It marks the places where the pattern's first and last bytes stand at the right distance, and compares the rest only
// there. One addition then counts the lines: adding a match's bit to the mask of "not a newline" starts a carry,
// which runs to the end of its line and sets that newline's bit, however many matches the line has.
type Searcher struct {
	pattern                 []byte
	first, last             simd.Class
	firsts, lasts, newlines []uint64
}

// NewSearcher returns a Searcher for a pattern that is not empty and holds no "\r" or "\n".
func NewSearcher(pattern []byte) *Searcher {
	return &Searcher{pattern: pattern, first: simd.NewClass(pattern[0]), last: simd.NewClass(pattern[len(pattern)-1])}
}

// CountLines returns how many lines of a block contain the pattern.
func (s *Searcher) CountLines(block []byte) (count int) {
	const window = simd.PageSize // The three passes over it stay in the first-level cache, while the next is on its way there.
	var carry uint64             // 1 while the current line has matched.
	for reach := len(s.pattern) - 1; len(block) > reach; {
		n := min(window, len(block)-reach)
		s.firsts = s.first.MasksIn(simd.FirstPass, block[:n], s.firsts)
		s.lasts = s.last.MasksIn(simd.SecondPass, block[reach:reach+n], s.lasts)
		if s.match(block) || carry != 0 { // For a rare word, most windows need no newlines.
			s.newlines = simd.Newline.Masks(block[:n], s.newlines)
			matches := s.firsts[:len(s.newlines)]
			for i, newline := range s.newlines {
				var sum uint64
				sum, carry = bits.Add64(^newline, matches[i], carry)
				count += bits.OnesCount64(sum & newline)
			}
		}
		block = block[n:]
	}
	return count + int(carry)
}

// match narrows s.firsts to the places where the whole pattern starts, and reports whether there are any.
func (s *Searcher) match(text []byte) bool {
	var found uint64
	firsts, lasts, long := s.firsts, s.lasts[:len(s.firsts)], len(s.pattern) > 2
	for i := range firsts {
		matches := firsts[i] & lasts[i]
		if long && matches != 0 {
			matches = s.confirm(text[i*simd.Width:], matches)
		}
		firsts[i], found = matches, found|matches
	}
	return found != 0
}

// confirm returns those of the candidates at which the whole pattern stands.
func (s *Searcher) confirm(text []byte, candidates uint64) (matches uint64) {
	for ; candidates != 0; candidates &= candidates - 1 {
		if bytes.HasPrefix(text[bits.TrailingZeros64(candidates):], s.pattern) {
			matches |= candidates & -candidates
		}
	}
	return matches
}
