package executor

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"github.com/kindling/kindling/internal/cluster"
	"github.com/kindling/kindling/internal/memory"
	"github.com/kindling/kindling/internal/shuffle"
	"github.com/kindling/kindling/internal/split"
	"github.com/kindling/kindling/internal/task"
)

// Protocol is what drivers and executors speak, and executors among themselves.
const Protocol = "kindling executor 1"

// Settings is what a driver asks of a worker. A zero leaves the choice to the worker.
type Settings struct {
	Program string // Tells the worker which engine to start, and lets it check that it has the driver's code.
	Memory  int64
	Slots   int
}

// MaxSlots is the most tasks that one worker runs at once.
const MaxSlots = 4096

// Sharing fills in the settings for one of several workers on this machine, which share its cores and memory.
func (s Settings) Sharing(workers int) Settings {
	s.Memory = cmp.Or(s.Memory, memory.Default()/int64(workers))
	s.Slots = cmp.Or(s.Slots, min(max(runtime.GOMAXPROCS(0)/workers, 1), DefaultSlots(s.Memory)))
	return s
}

// Welcome is the worker's answer.
type Welcome struct {
	Slots      int
	Memory     int64
	Token      string // Of its shuffle store.
	Host, Rack string
}

type resultRequest struct {
	Attempt int64
	Block   []byte
}

const (
	openMethod    = cluster.Method[Settings, Welcome]("open")
	runMethod     = cluster.Method[Assignment, Outcome]("run")
	releaseMethod = cluster.Method[Release, cluster.None]("release")
	stageMethod   = cluster.Method[int64, *Stage]("stage")
	resultMethod  = cluster.Method[resultRequest, cluster.None]("result")
	holderMethod  = cluster.Method[Kept, shuffle.Place]("holder")
	blobMethod    = cluster.Method[int, []byte]("blob")
)

// A Server gives each driver that connects an executor of its own, which lasts as long as the connection.
// So a worker that returns after it was given up starts afresh, and nothing from its earlier life can be heard.
type Server struct {
	Network cluster.Network
	Engine  func(program string) (Engine, error)
	Direct  func(split.File) (split.Reader, error) // As in task.Remote.
	Memory  int64                                  // The budget of a job that names none. Zero stands for the default.
	Slots   int                                    // Zero stands for the number of cores.
	Rack    string
	Budget  func(total int64, slots int) *memory.Budget // Nil stands for memory.NewBudget.
}

// Serve serves drivers and other workers until ctx ends.
func (s Server) Serve(ctx context.Context, listener net.Listener) {
	s.Network.Serve(ctx, listener, s.session)
}

func (s Server) session(peer *cluster.Peer) {
	driver := remoteDriver{&task.Remote{Driver: peer, Direct: s.Direct}}
	var opened atomic.Pointer[gate]
	ungovern := func() {}
	handlers := cluster.Handlers{}
	shuffle.Serve(handlers)
	openMethod.Handle(handlers, func(_ context.Context, settings Settings) (Welcome, error) {
		e, welcome, err := s.open(driver, settings)
		if err != nil {
			return Welcome{}, err
		}
		if !opened.CompareAndSwap(nil, &gate{e, make(chan struct{}, welcome.Slots)}) {
			e.Close()
			return Welcome{}, errOutOfTurn
		}
		ungovern = memory.Govern(e.Budget.Total(), true)
		return welcome, nil
	})
	runMethod.Handle(handlers, func(ctx context.Context, a Assignment) (Outcome, error) {
		if e := opened.Load(); e != nil {
			return e.Run(ctx, a)
		}
		return Outcome{}, errOutOfTurn
	})
	releaseMethod.Handle(handlers, func(ctx context.Context, r Release) (cluster.None, error) {
		if e := opened.Load(); e != nil {
			return cluster.None{}, e.Release(ctx, r)
		}
		return cluster.None{}, errOutOfTurn
	})

	peer.Start(handlers)
	<-peer.Context().Done()
	driver.Sweep()
	peer.Wait()
	if e := opened.Load(); e != nil {
		e.Close()
		ungovern()
		go debug.FreeOSMemory() // An idle worker should not sit on the last job's memory.
	}
}

var errOutOfTurn = errors.New("a driver opens its executor once, before anything else")

func (s Server) open(driver remoteDriver, settings Settings) (*Executor, Welcome, error) {
	engine, err := s.Engine(settings.Program)
	if err != nil {
		return nil, Welcome{}, err
	}
	if s.Budget == nil {
		s.Budget = memory.NewBudget
	}
	total := cmp.Or(settings.Memory, s.Memory, memory.Default())
	slots := cmp.Or(settings.Slots, s.Slots, DefaultSlots(total))
	e := New(engine, driver, s.Budget(total, slots), func(ctx context.Context, address string) (*cluster.Peer, error) {
		other, err := s.Network.Dial(ctx, address, driver.Driver.Timeout())
		if err == nil {
			other.Start(nil)
		}
		return other, err
	})
	host, _ := os.Hostname() // It serves only to tell which workers are neighbours.
	return e, Welcome{Slots: slots, Memory: total, Token: e.Store.Token, Host: host, Rack: s.Rack}, nil
}

// DefaultSlots returns the number of cores, or fewer if the budget would leave each task too little.
func DefaultSlots(budget int64) int {
	return int(min(int64(runtime.GOMAXPROCS(0)), max(budget/(16<<20), 2)))
}

type remoteDriver struct{ *task.Remote }

func (d remoteDriver) Stage(ctx context.Context, attempt int64) (*Stage, error) {
	stage, err := stageMethod.Call(ctx, d.Driver, attempt)
	if err == nil {
		d.Watch(stage.Staged...)
	}
	return stage, err
}

func (d remoteDriver) Result(ctx context.Context, attempt int64, block []byte) error {
	_, err := resultMethod.Call(ctx, d.Driver, resultRequest{attempt, block})
	return err
}

func (d remoteDriver) Blob(ctx context.Context, id int) ([]byte, error) {
	return blobMethod.Call(ctx, d.Driver, id)
}

func (d remoteDriver) Holder(ctx context.Context, kept Kept) (shuffle.Place, error) {
	return holderMethod.Call(ctx, d.Driver, kept)
}
