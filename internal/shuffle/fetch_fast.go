package shuffle

type answer struct {
	pieces []piece
	err    error
}

// refill waits for a stream's next pieces, and at once asks for those after them, which travel while these are read.
func (r *reader) refill(s *stream) error {
	attempts, skip := s.attempts, s.taken
	if s.coming == nil {
		s.coming = r.ask(s.place, attempts, skip)
	}
	got := <-s.coming
	s.pieces, s.coming = got.pieces, nil
	for _, p := range got.pieces {
		if skip++; p.End && len(attempts) > 0 {
			attempts, skip = attempts[1:], 0
		}
	}
	if got.err == nil && len(attempts) > 0 {
		s.coming = r.ask(s.place, attempts, skip)
	}
	return got.err
}

// ask starts a fetch, which ends at the latest when the task does.
func (r *reader) ask(from Place, attempts []int64, skip int) <-chan answer {
	coming := make(chan answer, 1)
	go func() {
		var pieces []piece
		peer, err := r.store.link(from).connect(r.t, r.store)
		if err == nil {
			pieces, err = fetchMethod.Call(r.t, peer, fetchRequest{from.Token, r.name, r.partition, attempts, skip, r.bytes, !peer.Nearby()})
		}
		coming <- answer{pieces, err}
	}()
	return coming
}
