package commit

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Staging is the path of a staging folder. Its name is random, so a worker that finds it sees the driver's own disk.
type Staging string

func (s Staging) lockPath() string { return filepath.Join(string(s), "lock") }

// readyPath is made once the lock is held, so that a folder that is still being made is not taken for abandoned.
func (s Staging) readyPath() string { return filepath.Join(string(s), "ready") }

func (s Staging) path(f File) string {
	return filepath.Join(string(s), fmt.Sprintf("%d-%d", f.Attempt, f.Serial))
}

func (s Staging) make() (*flock.Flock, error) {
	if err := os.MkdirAll(string(s), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(s.lockPath())
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return lock, os.WriteFile(s.readyPath(), nil, 0o666)
}

// Writable reports whether this process sees the folder and may write there.
func (s Staging) Writable() bool {
	file, err := os.OpenFile(s.readyPath(), os.O_WRONLY, 0)
	return err == nil && file.Close() == nil
}

// Create creates an attempt's file. Closing it makes sure that it is on the disk.
func (s Staging) Create(f File) (io.WriteCloser, error) { return s.create(f, syncAndClose) }

// CreateNear is Create for a worker on the driver's own machine. When the file is closed, it calls handOver, which is to
// have the driver [Output.Adopt] it. Only if that fails does the worker wait for the disk.
func (s Staging) CreateNear(f File, handOver func() error) (io.WriteCloser, error) {
	return s.create(f, func(file *os.File) error {
		if handOver() != nil {
			return syncAndClose(file)
		}
		return file.Close()
	})
}

func (s Staging) create(f File, finish func(*os.File) error) (io.WriteCloser, error) {
	file, err := os.OpenFile(s.path(f), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, cause(err)
	}
	return &durableFile{file: file, finish: finish}, nil
}

// Describe names the output, for messages.
func (s Staging) Describe() string {
	dir, name := filepath.Split(string(s))
	if end := strings.LastIndex(name, ".staging-"); end > 0 {
		return dir + name[1:end]
	}
	return string(s)
}

// Sweep removes the folder if its driver is dead, and reports whether it is gone.
func (s Staging) Sweep() bool {
	if missing(s.readyPath()) {
		return true
	}
	lock := flock.New(s.lockPath(), flock.SetFlag(os.O_RDWR))
	if free, _ := lock.TryLock(); !free {
		return false
	}
	lock.Close()
	s.remove()
	return true
}

func sweepAll(prefix string) {
	dir := filepath.Dir(prefix)
	entries, _ := os.ReadDir(dir) // If it cannot be read, there is nothing to sweep.
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); strings.HasPrefix(path, prefix) {
			Staging(path).Sweep()
		}
	}
}

// remove tries again if an attempt that has been given up creates a file meanwhile. Once the folder is gone, none can.
func (s Staging) remove() {
	for range 10 {
		if os.RemoveAll(string(s)) == nil {
			return
		}
	}
}
