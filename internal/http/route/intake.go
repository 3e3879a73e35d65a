package route

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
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
	// arrivingPerUser and arrivingPerNetwork bound the bodies that one caller has on their way, so that stalled ones cannot
	// take all of a node's places. A whole hall may sign in from one network.
	arrivingPerUser, arrivingPerNetwork = 128, 2048
	// freshAdmission is how long a body may take before its caller's access is looked up again.
	freshAdmission = 10 * time.Millisecond
)

// intake holds a node's budgets for bodies. Workers have room of their own, since results empty the queue.
type intake struct {
	people, workers *semaphore.Weighted

	mu      sync.Mutex
	senders map[string]*sender
}

// sender is one caller's share of the intake, for as long as they have a call with a body.
type sender struct {
	name string
	// calls is guarded by the intake's lock.
	calls             int
	arriving, spooled atomic.Int64
	// queued is held by the one call of theirs that may wait for room, so that others need not wait behind all of them.
	queued *semaphore.Weighted
}

func newIntake() intake {
	return intake{people: semaphore.NewWeighted(decodingRoom), workers: semaphore.NewWeighted(decodingRoom), senders: map[string]*sender{}}
}

func (in *intake) join(name string) *sender {
	in.mu.Lock()
	defer in.mu.Unlock()
	from := in.senders[name]
	if from == nil {
		from = &sender{name: name, queued: semaphore.NewWeighted(1)}
		in.senders[name] = from
	}
	from.calls++
	return from
}

func (in *intake) leave(from *sender) {
	in.mu.Lock()
	defer in.mu.Unlock()
	from.calls--
	if from.calls == 0 {
		delete(in.senders, from.name)
	}
}

// received is what a call holds of its body until it has been answered.
type received struct {
	intake *intake
	load   *load
	// sender is nil for a worker, and until the body is asked for.
	sender *sender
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
	if r.sender != nil {
		r.intake.leave(r.sender)
	}
}

// receive runs read, which takes in the whole body, and gives the body its time of receipt.
func (c *Call) receive(read func() error) error {
	began := time.Now()
	if err := c.whileArriving(read); err != nil {
		return err
	}
	c.body.at = time.Now()
	// The time for which the server left the body unread, as behind a stalled database, is not the sender's to lose.
	if unread := began.Sub(c.began); unread > freshAdmission {
		c.body.at = c.body.at.Add(-unread)
	}
	if time.Since(began) < freshAdmission {
		return nil
	}
	// A body can be kept coming for days, in which its sender may lose a role or begin an exam.
	c.sittingKnown = false
	return c.admit(c.access)
}

// whileArriving counts a body against its sender while read waits for it.
func (c *Call) whileArriving(read func() error) error {
	if c.Worker != nil {
		return read()
	}
	var (
		name string
		most int64
	)
	if c.User != nil {
		name, most = strconv.FormatInt(c.User.ID, 10), arrivingPerUser
	} else {
		name, most = limit.Network(c.Address()), arrivingPerNetwork
	}
	c.body.sender = c.body.intake.join(name)
	defer c.body.sender.arriving.Add(-1)
	if c.body.sender.arriving.Add(1) > most {
		return fault.TooFast(10*time.Second, "too_many_uploads",
			"You are sending more than %d requests at once. Let the others finish, and try again.", most)
	}
	if c.counted == &c.body.load.submissions {
		c.body.load.arriving.Add(1)
		defer c.body.load.arriving.Add(-1)
	}
	return read()
}

// ReceivedAt returns when the whole body had come, however long it then waited.
func (c *Call) ReceivedAt() time.Time { return c.body.at }

// awaitRoom returns once there is that much memory for the call, which keeps it until it begins to answer. A cost above all
// the room there is has the node to itself.
func (c *Call) awaitRoom(cost int64) error {
	if cost <= freeCost {
		return nil
	}
	room := c.body.intake.workers
	if from := c.body.sender; from != nil {
		if err := from.queued.Acquire(c, 1); err != nil {
			return err
		}
		defer from.queued.Release(1)
		room = c.body.intake.people
	}
	cost = min(cost, decodingRoom)
	if err := room.Acquire(c, cost); err != nil {
		return err
	}
	c.body.leaveRoom = sync.OnceFunc(func() { room.Release(cost) })
	c.Writer = leavingWriter{c.Writer, c.body.leaveRoom}
	return nil
}

// leavingWriter gives a call's room back before it writes, which a caller who does not read could hold up for ever.
type leavingWriter struct {
	http.ResponseWriter
	leaveRoom func()
}

func (w leavingWriter) Write(data []byte) (int, error) {
	w.leaveRoom()
	return w.ResponseWriter.Write(data)
}

// Unwrap is for http.ResponseController.
func (w leavingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// spool is a scratch file that holds a body.
type spool struct {
	file *os.File
	size int64
	// charge counts bytes against the caller, and reports whether they are within the limit.
	charge func(bytes int64) bool
}

func (c *Call) openSpool() (*spool, error) {
	file, err := os.CreateTemp(c.site.ScratchDir, "body-")
	if err != nil {
		return nil, fmt.Errorf("receiving a request: %w", err)
	}
	from := c.body.sender
	c.body.spool = &spool{file: file, charge: func(bytes int64) bool { return from == nil || from.spooled.Add(bytes) <= spoolPerCaller }}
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
