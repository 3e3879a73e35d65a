package route

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"podium/internal/store/limit"
	"podium/internal/text/fault"
)

// A body is taken in two steps. It is first received, onto the disk unless it is small, which needs next to no memory
// and so never waits: that gives it its time of receipt. Only then does it wait for room to be decoded in.
const (
	// decodingRoom is the memory that all bodies together may take while they are decoded and their handlers run.
	decodingRoom = 96 << 20
	// freeCost is a cost so low that it need not wait for room. It covers a flag, a form and most programs.
	freeCost = 128 << 10
	// spoolPerCaller bounds what one caller's bodies take of the disk at once.
	spoolPerCaller = 512 << 20
)

// intake holds a node's budgets for bodies. Workers have room of their own, since results empty the queue.
type intake struct {
	people, workers *semaphore.Weighted

	mu      sync.Mutex
	spooled map[string]int64
}

func newIntake() intake {
	return intake{people: semaphore.NewWeighted(decodingRoom), workers: semaphore.NewWeighted(decodingRoom), spooled: map[string]int64{}}
}

// charge adds to what a caller has on the disk, and reports whether that is within the limit.
func (in *intake) charge(caller string, bytes int64) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	total := in.spooled[caller] + bytes
	in.spooled[caller] = total
	if total == 0 {
		delete(in.spooled, caller)
	}
	return total <= spoolPerCaller
}

// received is what a call holds of its body until it has been answered.
type received struct {
	intake *intake
	at     time.Time
	spool  *spool
	files  []Attachment
	// leaveRoom is nil unless the body has had to wait for room.
	leaveRoom func()
}

func (r *received) release() {
	if r.leaveRoom != nil {
		r.leaveRoom()
	}
	if r.spool != nil {
		r.spool.remove()
	}
}

// ReceivedAt returns when the whole body had come, however long it then waited.
func (c *Call) ReceivedAt() time.Time { return c.body.at }

// awaitRoom returns once there is that much memory for the call, which keeps it to its end. A cost above all the room
// there is has the node to itself.
func (c *Call) awaitRoom(cost int64) error {
	if cost <= freeCost {
		return nil
	}
	room := c.body.intake.people
	if c.Worker != nil {
		room = c.body.intake.workers
	}
	cost = min(cost, decodingRoom)
	if err := room.Acquire(c, cost); err != nil {
		return err
	}
	c.body.leaveRoom = func() { room.Release(cost) }
	return nil
}

// spool is a scratch file that holds a body.
type spool struct {
	file *os.File
	size int64
	// charge counts bytes against the caller.
	charge func(bytes int64) bool
}

func (c *Call) openSpool() (*spool, error) {
	file, err := os.CreateTemp(c.site.ScratchDir, "body-")
	if err != nil {
		return nil, fmt.Errorf("receiving a request: %w", err)
	}
	in, caller := c.body.intake, limit.Network(c.Address())
	if c.User != nil {
		caller = strconv.FormatInt(c.User.ID, 10)
	}
	c.body.spool = &spool{file: file, charge: func(bytes int64) bool { return c.Worker != nil || in.charge(caller, bytes) }}
	return c.body.spool, nil
}

func (s *spool) Write(data []byte) (int, error) {
	s.size += int64(len(data))
	if !s.charge(int64(len(data))) {
		return 0, fault.TooFast(10*time.Second, "too_many_uploads",
			"You are sending more than %d MiB at once. Let the other uploads finish, and try again.", spoolPerCaller>>20)
	}
	return s.file.Write(data)
}

// add appends all that content yields, and returns it.
func (s *spool) add(content io.Reader) (*io.SectionReader, error) {
	start := s.size
	_, err := io.Copy(s, content)
	return io.NewSectionReader(s.file, start, s.size-start), err
}

func (s *spool) remove() {
	s.charge(-s.size)
	s.file.Close()
	// What cannot be removed now goes when the server next starts.
	_ = os.Remove(s.file.Name())
}
