// Package driver is the thin loop that joins the scheduler to executors.
//
// Whatever happens (a job is submitted, a task returns, a connection ends, time passes) becomes an event for the
// scheduler, and each command that comes back is carried out. The driver makes no decision of its own. It keeps what
// the scheduler has no use for: plans, the outcomes of committed attempts, and their results.
package driver

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kindling/kindling/internal/executor"
	"github.com/kindling/kindling/internal/memory"
	"github.com/kindling/kindling/internal/scheduler"
	"github.com/kindling/kindling/internal/shuffle"
	"github.com/kindling/kindling/internal/task"
)

// An Executor runs attempts, in this process or another.
type Executor interface {
	// Run returns an error only if the executor is lost.
	Run(context.Context, executor.Assignment) (executor.Outcome, error)
	Release(context.Context, executor.Release) error
	Close()
}

// A Worker is an executor, and what the driver knows of it.
type Worker struct {
	Executor
	Place      shuffle.Place
	Slots      int
	Backlog    int // As in scheduler.Join.
	Memory     int64
	Host, Rack string
	Heard      func() bool // Reports whether it has shown signs of life since the last call.

	id   scheduler.WorkerID
	lost atomic.Bool
}

// Config is what a driver is made from.
type Config struct {
	Policy scheduler.Policy
	Inputs task.Opener
	Budget *memory.Budget // For results that wait to be read.

	// Observe, if not nil, is shown each command before it is carried out. It must be quick, and must not call the driver
	// except through the view.
	Observe func(View, scheduler.Command)
	// Watch, if not nil, is shown each event before the scheduler is, on the same terms.
	Watch func(View, scheduler.Event)
}

// A Driver runs jobs on workers. It is safe for concurrent use.
type Driver struct {
	*task.Host
	config  Config
	began   time.Time
	ctx     context.Context
	stop    context.CancelFunc
	loops   sync.WaitGroup
	blobs   sync.Map // From an id to its bytes.
	holders holders
	lastID  atomic.Int64

	mu        sync.Mutex // Guards the rest.
	scheduler *scheduler.Scheduler
	workers   map[scheduler.WorkerID]*Worker
	stages    map[scheduler.StageID]*stageState
	attempts  map[scheduler.AttemptID]*attempt // Those that have been launched, and have not returned.
	jobs      map[scheduler.JobID]*job
}

// tickInterval is how often the scheduler sees time pass.
const tickInterval = 50 * time.Millisecond

// New returns a driver that has no workers yet.
func New(config Config) *Driver {
	d := &Driver{Host: &task.Host{Inputs: config.Inputs}, config: config, began: time.Now(), scheduler: scheduler.New(config.Policy),
		workers: map[scheduler.WorkerID]*Worker{}, stages: map[scheduler.StageID]*stageState{},
		attempts: map[scheduler.AttemptID]*attempt{}, jobs: map[scheduler.JobID]*job{}}
	d.ctx, d.stop = context.WithCancel(context.Background())
	d.loops.Go(d.tick)
	return d
}

// NewID returns a number that no stage, job, worker or blob of this driver has. They count up from 1.
func (d *Driver) NewID() int { return int(d.lastID.Add(1)) }

// Join adds a worker.
func (d *Driver) Join(w *Worker) {
	w.id = scheduler.WorkerID(d.NewID())
	d.mu.Lock()
	defer d.mu.Unlock()
	d.workers[w.id] = w
	d.step(scheduler.Join{Worker: w.id, Name: w.Place.Name, Slots: w.Slots, Backlog: w.Backlog, Places: [3]string{w.Place.Token, w.Host, w.Rack}})
}

// Close cancels the jobs and closes the workers.
func (d *Driver) Close() {
	d.mu.Lock()
	for id := range d.jobs {
		d.step(scheduler.Cancel{Job: id})
	}
	d.stop()
	d.mu.Unlock()
	d.loops.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, w := range d.workers {
		w.Close()
	}
}

func (d *Driver) tick() {
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for {
		select {
		case <-d.ctx.Done():
			return
		case <-ticker.C:
		}
		d.mu.Lock()
		for id, w := range d.workers {
			if w.Heard() {
				d.step(scheduler.Heartbeat{Worker: id})
			}
		}
		d.step(scheduler.Tick{})
		d.mu.Unlock()
	}
}

func (d *Driver) apply(event scheduler.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.step(event)
}

// step gives the scheduler one event, and carries out its commands. Nothing in it waits. d.mu is held.
func (d *Driver) step(event scheduler.Event) {
	if d.ctx.Err() != nil {
		return
	}
	if d.config.Watch != nil {
		d.config.Watch(View{d}, event)
	}
	for _, command := range d.scheduler.Step(time.Since(d.began), event) {
		if d.config.Observe != nil {
			d.config.Observe(View{d}, command)
		}
		d.carryOut(command)
	}
}

// carryOut does what the scheduler has decided. Commands that are only news need nothing done. d.mu is held.
func (d *Driver) carryOut(command scheduler.Command) {
	switch c := command.(type) {
	case scheduler.Launch:
		d.launch(c)
	case scheduler.Kill:
		d.attempts[c.Attempt].cancel()
	case scheduler.Commit:
		d.holders.add(d.attempts[c.Attempt])
		d.stages[c.Stage].commit(d.attempts[c.Attempt])
	case scheduler.Revoke:
		d.stages[c.Stage].revoke(c.Task)
	case scheduler.Drop:
		d.workers[c.Worker].lost.Store(true)
		go d.workers[c.Worker].Close()
		delete(d.workers, c.Worker)
	case scheduler.Free:
		d.free(c)
	case scheduler.JobDone:
		d.jobs[c.Job].end(c.Err)
		delete(d.jobs, c.Job)
	}
}
