package cluster

import (
	"bufio"
	"net"
	"runtime"
	"sync"

	"github.com/kindling/kindling/internal/wire"
)

// A sender lets the frames that are sent at about the same time share one write, since for a small frame the system
// call and waking the other side are nearly all of the cost.
type sender struct {
	mu       sync.Mutex
	frames   *wire.Conn // It writes to gathered.
	gathered *bufio.Writer
	due      bool // Some goroutine is about to flush.
}

type gathering struct {
	net.Conn
	into *bufio.Writer
}

func (g gathering) Write(p []byte) (int, error) { return g.into.Write(p) }

func newSender(conn *wire.Conn) *sender {
	gathered := bufio.NewWriter(conn.Conn)
	frames := wire.NewConn(gathering{conn.Conn, gathered})
	frames.Timeout = conn.Timeout
	return &sender{frames: frames, gathered: gathered}
}

// send sends a frame, or leaves it to the goroutine that is about to flush, which then gets any error.
func (s *sender) send(kind wire.Kind, parts ...[]byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.frames.Send(kind, parts...); err != nil || s.due || s.gathered.Buffered() == 0 {
		return err
	}
	s.due = true
	s.mu.Unlock()
	runtime.Gosched() // Whoever else is ready to send may join in.
	s.mu.Lock()
	s.due = false
	return s.gathered.Flush()
}
