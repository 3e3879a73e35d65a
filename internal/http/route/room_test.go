package route

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"
)

func callBy(t *testing.T, in *intake, name string, reply http.ResponseWriter) *Call {
	return &Call{Context: t.Context(), Writer: reply, body: received{intake: in, sender: in.join(name)}}
}

// unread is a reply whose caller reads nothing until it is closed.
type unread struct {
	http.ResponseWriter
	read chan struct{}
}

func (u unread) Write(data []byte) (int, error) {
	<-u.read
	return len(data), nil
}

func TestAReplyThatIsNotReadHoldsNoRoom(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		in, reply := new(newIntake()), unread{read: make(chan struct{})}
		defer close(reply.read)
		stalled := callBy(t, in, "ada", reply)
		if err := stalled.awaitRoom(decodingRoom); err != nil {
			t.Fatal(err)
		}
		go func() { _, _ = stalled.Writer.Write([]byte("{}")) }()
		synctest.Wait()
		if !in.people.TryAcquire(decodingRoom) {
			t.Error("the room is still taken")
		}
	})
}

func TestOthersDoNotWaitBehindAllOfOneCallersBodies(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		in, admitted := new(newIntake()), make(chan *Call)
		names := []string{"ada", "ada", "ada", "ada", "bob"}
		for _, name := range names {
			go func() {
				if call := callBy(t, in, name, httptest.NewRecorder()); call.awaitRoom(decodingRoom) == nil {
					admitted <- call
				}
			}()
			synctest.Wait()
		}
		var order []string
		for range names {
			call := <-admitted
			order = append(order, call.body.sender.name)
			call.body.release()
		}
		if !slices.Equal(order, []string{"ada", "ada", "bob", "ada", "ada"}) || len(in.senders) > 0 {
			t.Errorf("the order is %v, and %d senders are left", order, len(in.senders))
		}
	})
}
