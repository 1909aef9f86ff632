package driver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/kindling/kindling/internal/executor"
	"github.com/kindling/kindling/internal/scheduler"
)

// A Source finds an executor, each time that one is needed: at first, and after each loss.
// It may start a process to that end. It is called by one goroutine at a time.
type Source struct {
	Name string
	Find func(ctx context.Context) (Endpoint, error)
}

// ErrGone is the error of a source that will never find an executor again.
var ErrGone = errors.New("the worker is gone for good")

// An Endpoint says where an executor is. All but Address is optional.
type Endpoint struct {
	Address  string
	ForPeers string          // Where other executors reach it, if not at Address.
	Draining <-chan struct{} // Closed when its worker wants to shut down.
	Close    func()          // Called when the driver is done with it.
}

// redialInterval is how often a lost worker is tried again.
const redialInterval = 250 * time.Millisecond

// Connect joins a worker from each source, and again whenever one is lost, until the driver is closed.
// It fails if none can be reached at first. Others that cannot are told to missing, and join when they can.
func (d *Driver) Connect(ctx context.Context, client executor.Client, sources []Source, missing func(error)) error {
	members, errs := make([]*member, len(sources)), make([]error, len(sources))
	var opening sync.WaitGroup
	for i, source := range sources {
		opening.Go(func() { members[i], errs[i] = d.open(ctx, client, source) })
	}
	opening.Wait()
	if !slices.Contains(errs, nil) {
		return errs[0]
	}
	for i, source := range sources {
		if errs[i] != nil {
			missing(errs[i])
		} else {
			d.Join(members[i].worker)
		}
		d.loops.Go(func() { d.keep(client, source, members[i]) })
	}
	return nil
}

// Follow asks for new sources at every interval until the driver is closed, and treats them as Connect does.
func (d *Driver) Follow(client executor.Client, interval time.Duration, arrivals func(context.Context) ([]Source, error)) {
	d.loops.Go(func() {
		for d.sleep(interval) {
			sources, _ := arrivals(d.ctx) // It may work next time.
			for _, source := range sources {
				d.loops.Go(func() { d.keep(client, source, nil) })
			}
		}
	})
}

// A member is a worker behind a connection.
type member struct {
	Endpoint
	remote *executor.Remote
	worker *Worker
}

func (d *Driver) open(ctx context.Context, client executor.Client, source Source) (*member, error) {
	at, err := source.Find(ctx)
	if err != nil {
		return nil, err
	}
	if at.Close == nil {
		at.Close = func() {}
	}
	client.Host, client.Driver = d.Host, d
	r, err := client.Open(ctx, at.Address)
	if err != nil {
		at.Close()
		return nil, err
	}
	place := r.Place(source.Name)
	place.Address = cmp.Or(at.ForPeers, at.Address)
	return &member{at, r, &Worker{Executor: r, Slots: r.Slots, Backlog: executor.Backlog * r.Slots, Memory: r.Memory,
		Host: r.Host, Rack: r.Rack, Heard: r.Heard, Place: place}}, nil
}

// keep waits for a worker to be lost, and then tries to get it back, over and over.
func (d *Driver) keep(client executor.Client, source Source, m *member) {
	for err := error(nil); !errors.Is(err, ErrGone); {
		if m != nil {
			d.watch(m)
		}
		if !d.sleep(redialInterval) {
			return
		}
		if m, err = d.open(d.ctx, client, source); err == nil {
			d.Join(m.worker)
		}
	}
}

// watch tells the scheduler what becomes of a member, and returns when it or the driver has ended.
func (d *Driver) watch(m *member) {
	defer m.Close()
	for draining := m.Draining; ; draining = nil {
		select {
		case <-draining:
			d.apply(scheduler.Drain{Worker: m.worker.id})
		case <-m.remote.Context().Done():
			d.apply(scheduler.Leave{Worker: m.worker.id, Reason: context.Cause(m.remote.Context())})
			return
		case <-d.ctx.Done():
			return
		}
	}
}

// sleep reports whether the driver is still open after the given time.
func (d *Driver) sleep(t time.Duration) bool {
	select {
	case <-time.After(t):
		return true
	case <-d.ctx.Done():
		return false
	}
}
