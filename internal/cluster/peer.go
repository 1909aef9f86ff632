// Package cluster joins a driver and its workers: authenticated, encrypted connections on which either side can call
// the other.
//
// Many calls share one connection. Each frame starts with the 8-byte id of its call:
//
//	call     id, method, request      the caller asks
//	reply    id, response             the callee answers,
//	failure  id, message              or says why not
//	cancel   id                       the caller no longer wants the answer
//	part     id, bytes                the start of a message that is too long for one frame
//	ping     0                        sent all the time, so that silence means trouble, never just a long task
//
// Bulk data travels as a series of calls of a megabyte or so. The next is made when the last is answered, so no side
// can flood the other.
package cluster

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kindling/kindling/internal/wire"
)

const (
	kindCall wire.Kind = iota + 1
	kindReply
	kindFailure
	kindCancel
	kindPart
	kindPing
)

const (
	idSize     = 8
	maxMessage = 2 << 30
)

// A Peer is the other end of a connection. It is safe for concurrent use.
type Peer struct {
	conn     *wire.Conn
	socket   io.Closer // Under TLS. Closing it does not wait for a peer that is frozen.
	timeout  time.Duration
	handlers Handlers
	ctx      context.Context
	end      context.CancelCauseFunc
	heard    atomic.Bool
	running  sync.WaitGroup // The goroutines that read, ping and handle calls.
	out      *sender

	mu      sync.Mutex
	lastID  uint64                        // The dialing side's ids are odd, the other's even.
	waiting map[uint64]chan<- answer      // Our calls.
	serving map[uint64]context.CancelFunc // Theirs.
}

type answer struct {
	body []byte
	err  error
}

// A LostError says that a connection has ended, and why.
type LostError struct{ Cause error }

func (e *LostError) Error() string { return "connection lost: " + wire.Plainly(e.Cause).Error() }

func newPeer(conn *wire.Conn, socket io.Closer, timeout time.Duration, firstID uint64) *Peer {
	p := &Peer{conn: conn, socket: socket, timeout: timeout, lastID: firstID,
		waiting: map[uint64]chan<- answer{}, serving: map[uint64]context.CancelFunc{}}
	p.ctx, p.end = context.WithCancelCause(context.Background())
	conn.Timeout = timeout
	p.out = newSender(conn)
	return p
}

// Start begins to answer the peer's calls. It must come before any call to the peer.
func (p *Peer) Start(handlers Handlers) {
	p.handlers = handlers
	p.running.Go(func() { p.fail(p.receive()) })
	p.running.Go(p.ping)
}

// Context ends, with a [LostError] as its cause, when the connection does.
func (p *Peer) Context() context.Context { return p.ctx }

// Timeout returns how long the peer may stay silent.
func (p *Peer) Timeout() time.Duration { return p.timeout }

// Heard reports whether anything has come from the peer since the last call of Heard.
func (p *Peer) Heard() bool { return p.heard.Swap(false) }

// RemoteAddr returns the address of the other end.
func (p *Peer) RemoteAddr() net.Addr { return p.conn.RemoteAddr() }

// Nearby reports whether the peer is on this machine, where compression does not pay.
func (p *Peer) Nearby() bool {
	address, ok := p.conn.RemoteAddr().(*net.TCPAddr)
	return ok && address.IP.IsLoopback()
}

// Close ends the connection, and cancels the calls in both directions.
func (p *Peer) Close() { p.fail(io.EOF) }

// Wait returns when the connection has ended and every handler has returned.
func (p *Peer) Wait() { p.running.Wait() }

func (p *Peer) fail(err error) {
	p.end(&LostError{err})
	p.socket.Close()
}

func (p *Peer) ping() {
	ticker := time.NewTicker(p.timeout / 10)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			p.send(kindPing, 0, nil)
		case <-p.ctx.Done():
			return
		}
	}
}

// send sends a message, in parts if it is long, between which other frames get their turn.
// If it fails, the connection ends, and that is how callers learn of it.
func (p *Peer) send(kind wire.Kind, id uint64, body []byte) {
	const most = wire.MaxPayload - idSize
	for ; len(body) > most; body = body[most:] {
		p.send(kindPart, id, body[:most])
	}
	if err := p.out.send(kind, binary.BigEndian.AppendUint64(nil, id), body); err != nil {
		p.fail(err)
	}
}

// receive reads frames until the connection fails. It never waits for anything else, so pings are always seen.
func (p *Peer) receive() error {
	parts := map[uint64][]byte{}
	for {
		kind, payload, err := p.conn.Receive(nil)
		if err != nil {
			return err
		}
		if len(payload) < idSize {
			return errors.New("a frame has no id")
		}
		p.heard.Store(true)
		id, body := binary.BigEndian.Uint64(payload), payload[idSize:]
		if start, ok := parts[id]; ok {
			delete(parts, id)
			if body = append(start, body...); len(body) > maxMessage {
				return errors.New("a message is over the limit of 2 GiB")
			}
		}
		switch kind {
		case kindPart:
			parts[id] = body
		case kindCall:
			p.serve(id, body)
		case kindReply:
			p.answer(id, answer{body: body})
		case kindFailure:
			p.answer(id, answer{err: errors.New(string(body))})
		case kindCancel:
			p.cancel(id)
		case kindPing:
		default:
			return fmt.Errorf("unknown kind of frame %d", kind)
		}
	}
}

func (p *Peer) serve(id uint64, call []byte) {
	ctx, cancel := context.WithCancel(p.ctx)
	p.mu.Lock()
	p.serving[id] = cancel
	p.mu.Unlock()
	p.running.Go(func() {
		defer p.cancel(id)
		err := p.handlers.dispatch(ctx, call, func(response []byte) { p.send(kindReply, id, response) })
		if err != nil {
			p.send(kindFailure, id, []byte(err.Error()))
		}
	})
}

func (p *Peer) cancel(id uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if cancel := p.serving[id]; cancel != nil {
		cancel()
		delete(p.serving, id)
	}
}

func (p *Peer) answer(id uint64, a answer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if caller := p.waiting[id]; caller != nil {
		caller <- a
		delete(p.waiting, id)
	}
}

// call sends a call and waits for its answer. If ctx ends first, it cancels the call; a patient caller then waits on.
func (p *Peer) call(ctx context.Context, body []byte, patient bool) ([]byte, error) {
	answered := make(chan answer, 1)
	p.mu.Lock()
	p.lastID += 2
	id := p.lastID
	p.waiting[id] = answered
	p.mu.Unlock()
	p.send(kindCall, id, body)
	for cancelled := ctx.Done(); ; cancelled = nil {
		select {
		case a := <-answered:
			return a.body, a.err
		case <-p.ctx.Done():
			return nil, context.Cause(p.ctx)
		case <-cancelled:
			if p.send(kindCancel, id, nil); !patient {
				return nil, context.Cause(ctx)
			}
		}
	}
}
