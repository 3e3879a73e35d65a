package bus_test

import (
	"slices"
	"testing"

	"podium/internal/store/bus"
)

func TestListenersHearTheirTopicUntilCancelled(t *testing.T) {
	t.Parallel()
	var messages bus.Bus
	var heard []string
	cancel := messages.Subscribe("a", func(message string) { heard = append(heard, message) })
	wakeups, _ := messages.Wakeups("a")
	messages.Publish("a", "first")
	messages.Publish("b", "other")
	cancel()
	messages.Publish("a", "late")
	if !slices.Equal(heard, []string{"first"}) || len(wakeups) != 1 {
		t.Fatalf("heard %q, %d wake-ups", heard, len(wakeups))
	}
}
