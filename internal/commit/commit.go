// Package commit makes a job's output appear whole or not at all.
//
// Tasks write into a staging folder beside the output, each attempt under names of its own, so attempts never collide.
// The driver alone decides which attempts count. It gathers their files, and publishes them with one rename:
//
//	.out.staging-XYZ/lock            held by the driver for as long as it lives
//	.out.staging-XYZ/7-0             the first file of attempt 7
//	.out.staging-XYZ/output/...      the files that count, under their real names   --rename-->   out/
//
// If the driver is killed, its lock is free, and its workers or the next job remove the staging folder.
package commit

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"
)

// Marker is the empty file that says that a folder is the complete output of a job.
const Marker = "_SUCCESS"

// Options say what kind of output a job has.
type Options struct {
	Overwrite  bool     // Replace an earlier job's output, once the new one is complete.
	SingleFile bool     // The output is the job's one file, not a folder.
	Inputs     []string // The paths of the job's input, which are never overwritten.
}

// A File is one file that an attempt has written.
type File struct {
	Attempt int64
	Serial  int    // Among the attempt's files.
	Name    string // In the output, with slashes.
}

// An Output is the output of one job, as its driver holds it.
type Output struct {
	name, path string // As the user wrote it, and absolute.
	options    Options
	staging    Staging
	lock       *flock.Flock
	made       []string // The folders above path that did not exist, deepest first.
	files      []File
	syncs      syncs
}

// Begin checks that the output may be written, and makes its staging folder. The caller defers Abort.
func Begin(name string, options Options) (*Output, error) {
	if name == "" {
		return nil, errors.New("the output's name is empty")
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	o := &Output{name: name, path: path, options: options, syncs: syncs{room: semaphore.NewWeighted(mostSyncs)}}
	if _, err := o.checkTarget(); err != nil {
		return nil, err
	}
	prefix := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".staging-")
	sweepAll(prefix)
	for dir := filepath.Dir(path); missing(dir); dir = filepath.Dir(dir) {
		o.made = append(o.made, dir)
	}
	o.staging = Staging(prefix + rand.Text())
	if o.lock, err = o.staging.make(); err != nil {
		o.Abort()
		return nil, o.blame(err)
	}
	return o, nil
}

// Staging returns the folder into which attempts write.
func (o *Output) Staging() Staging { return o.staging }

// Create creates a file for an attempt that runs in the driver, or cannot see the staging folder itself.
// Publish makes sure that it is on the disk.
func (o *Output) Create(_ context.Context, file File) (io.WriteCloser, error) {
	return o.staging.create(file, func(written *os.File) error {
		o.syncs.start(file, func() error { return syncAndClose(written) })
		return nil
	})
}

// Adopt takes on the syncing of a file that a worker on this machine has written. The worker still has it open, so the
// system cannot have forgotten a failure to write it.
func (o *Output) Adopt(file File) error {
	written, err := os.OpenFile(o.staging.path(file), os.O_WRONLY, 0)
	if err == nil {
		o.syncs.start(file, func() error { return syncAndClose(written) })
	}
	return err
}

// Commit adds the files of attempts that count.
func (o *Output) Commit(files []File) { o.files = append(o.files, files...) }

// Publish makes the committed files appear under the output's name, all at once.
func (o *Output) Publish(context.Context) error {
	gathered, err := o.gather()
	if err != nil {
		return o.blame(err)
	}
	replace, err := o.checkTarget()
	if err != nil {
		return err
	}
	if replace {
		err = exchange(gathered, o.path)
	} else if err = renameNew(gathered, o.path); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists: another job has written it meanwhile", o.name)
	}
	if err != nil {
		return o.blame(err)
	}
	o.made = nil
	o.Abort()
	return o.blame(syncFolder(filepath.Dir(o.path)))
}

// gather gives the committed files their names in one new folder, and makes sure that it is on the disk.
func (o *Output) gather() (string, error) {
	if err := o.syncs.wait(o.files); err != nil {
		return "", err
	}
	if o.options.SingleFile {
		if len(o.files) != 1 {
			return "", fmt.Errorf("the job wrote %d files, not one", len(o.files))
		}
		return o.staging.path(o.files[0]), nil
	}
	root := filepath.Join(string(o.staging), "output")
	if err := os.Mkdir(root, 0o777); err != nil {
		return "", err
	}
	for _, file := range o.files {
		to := filepath.Join(root, filepath.FromSlash(file.Name))
		if !filepath.IsLocal(file.Name) || !missing(to) {
			return "", fmt.Errorf("the name %q is taken, or leads out of the folder", file.Name)
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.Rename(o.staging.path(file), to)); err != nil {
			return "", err
		}
	}
	if err := os.WriteFile(filepath.Join(root, Marker), nil, 0o666); err != nil {
		return "", err
	}
	return root, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return syncFolder(path)
	})
}

// Abort removes whatever has not been published.
func (o *Output) Abort() {
	if o.lock != nil {
		o.lock.Close()
	}
	_ = o.syncs.wait(nil) // Windows removes no file that is open.
	o.staging.remove()
	for _, dir := range o.made {
		os.Remove(dir) // It stays if something else is in it by now.
	}
}

func (o *Output) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", o.name, cause(err))
}

// cause drops the staging folder's paths from an error, since they mean nothing to users.
func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}

func missing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}
