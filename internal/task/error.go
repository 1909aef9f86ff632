package task

import "errors"

// A Class says what the driver should do about a failed task.
type Class uint8

// The classes of failure.
const (
	Stop     Class = iota // The input or the job is at fault, and would be again.
	Retry                 // Another attempt may succeed: a panic, a full disk.
	Rerun                 // A map output could not be fetched. The task that made it must run again.
	Declined              // It was sent ahead of time, and has not started. Any worker may have it.
)

// An Error is a task's failure, as plain data that can be sent to the driver.
type Error struct {
	Message string
	Class   Class
	Detail  []byte // What the Detail method of the original error returned, if it had one.

	// For Rerun: the attempt whose output is missing, and whether its whole worker is out of reach.
	Missing     int64
	Unreachable bool
}

func (e *Error) Error() string { return e.Message }

// Retryable marks an error as one that another attempt may not meet, unless it has a class already.
func Retryable(err error) error {
	if _, classed := errors.AsType[*Error](err); err == nil || classed {
		return err
	}
	return &Error{Message: err.Error(), Class: Retry}
}

// classify flattens an error.
func classify(err error) *Error {
	if err == nil {
		return nil
	}
	var flat Error
	if classed, ok := errors.AsType[*Error](err); ok {
		flat = *classed
	}
	var detailed interface{ Detail() []byte }
	if errors.As(err, &detailed) {
		flat.Detail = detailed.Detail()
	}
	flat.Message = err.Error()
	return &flat
}
