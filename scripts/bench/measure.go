package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/kindling/kindling/internal/cli"
)

// A work is one row of the report, or several if Kindling enters in several ways. The times of its trials are added up.
type work struct {
	group, name string
	inputs      []input
	trials      []trial
	headline    bool // It is charted, and peers start afresh for it, so that their peak memory is this work's.
}

type trial struct {
	name     string
	entrants []entrant
}

// An entrant leaves its answer in a folder: what it prints in the file "stdout", and what it saves under "parts".
type entrant struct {
	name   string // A peer's name, or else the way in which Kindling is run.
	peer   bool
	run    func(ctx context.Context, out string) (cost, error)
	answer reader // Nil for a yardstick that does other work, such as reading the file.
}

type cost struct {
	time   time.Duration
	memory int64 // Zero if it is not known.
}

type outcome struct {
	work
	ours, peers []score
}

type score struct {
	name string
	cost
}

func (b *bench) measure(ctx context.Context, w work) (outcome, error) {
	result := outcome{work: w}
	if err := b.make(ctx, w.inputs...); err != nil {
		return result, err
	}
	if w.headline {
		b.endSessions()
	}
	for _, in := range w.inputs {
		if err := readOnce(b.path(in)); err != nil {
			return result, err
		}
	}
	for _, t := range w.trials {
		var first answer
		for i, e := range t.entrants {
			if e.peer && !b.installed[e.name] {
				continue
			}
			best, got, err := b.best(ctx, e, w.headline)
			if err != nil {
				return result, fmt.Errorf("%s %s: %w", e.name, t.name, err)
			}
			cli.Say("%-18s %-28s %-20s %8.3f s", w.group, w.name+" "+t.name, e.name, best.time.Seconds())
			if i == 0 {
				first = got
			} else if difference := differ(first, got); e.answer != nil && difference != "" {
				return result, fmt.Errorf("%s and %s disagree %s: %s", t.entrants[0].name, e.name, t.name, difference)
			}
			result.add(e, best)
		}
	}
	return result, nil
}

// readOnce brings a file, or a folder's files, into the system's cache.
func readOnce(path string) error {
	return filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err == nil {
			defer file.Close()
			_, err = io.Copy(io.Discard, file)
		}
		return err
	})
}

func (o *outcome) add(e entrant, c cost) {
	scores := &o.ours
	if e.peer {
		if scores = &o.peers; !o.headline {
			c.memory = 0
		}
	}
	i := slices.IndexFunc(*scores, func(s score) bool { return s.name == e.name })
	if i < 0 {
		i, *scores = len(*scores), append(*scores, score{name: e.name})
	}
	sum := &(*scores)[i]
	sum.time, sum.memory = sum.time+c.time, max(sum.memory, c.memory)
}

// best returns an entrant's least time and greatest memory over a few runs, and its last answer.
func (b *bench) best(ctx context.Context, e entrant, afresh bool) (best cost, got answer, err error) {
	out := filepath.Join(b.scratch, "out")
	var spent time.Duration
	for run := 0; run < b.runs && wantsMore(run, spent, afresh); run++ {
		if err := os.RemoveAll(out); err != nil {
			return best, nil, err
		}
		if err := os.Mkdir(out, 0o777); err != nil {
			return best, nil, err
		}
		c, err := e.run(ctx, out)
		if err != nil {
			return best, nil, err
		}
		if spent += c.time; run == 0 || c.time < best.time {
			best.time = c.time
		}
		best.memory = max(best.memory, c.memory)
	}
	if e.answer != nil {
		got, err = e.answer(ctx, out)
	}
	return best, got, err
}

// wantsMore reports whether another run is worth its time. A peer that has started afresh needs a few to be warm,
// and any short first run may be mostly warming up.
func wantsMore(runs int, spent time.Duration, afresh bool) bool {
	if afresh {
		return runs < 3 || spent < 3*time.Second
	}
	return spent < time.Second || runs < 3 && spent < 4*time.Second
}

// process runs a program in the folder for its answer, and times it from its start to its exit.
func process(argv ...string) func(context.Context, string) (cost, error) {
	return func(ctx context.Context, out string) (c cost, err error) {
		stdout, err := os.Create(filepath.Join(out, "stdout"))
		if err != nil {
			return c, err
		}
		defer stdout.Close()
		var stderr bytes.Buffer
		command := exec.CommandContext(ctx, argv[0], argv[1:]...)
		command.Dir, command.Stdout, command.Stderr = out, stdout, &stderr
		start := time.Now()
		if err := command.Start(); err != nil {
			return c, err
		}
		peak := watch(command.Process.Pid)
		err = command.Wait()
		c = cost{time.Since(start), max(peak(), peakOf(command.ProcessState))}
		if err != nil {
			return c, fmt.Errorf("%w: %s", err, tail(stderr.Bytes()))
		}
		return c, nil
	}
}
