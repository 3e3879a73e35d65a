package clicsapi

import (
	"context"
	"encoding/json"
	"sync"
)

// roll is a collection as a feed sends it. It never changes, so readers can share one.
type roll struct {
	ids   []string
	texts map[string]json.RawMessage
}

// rollOf encodes a collection. One that follows from the snapshot alone is encoded once for all its readers.
func (r *reading) rollOf(ctx context.Context, c collection) (*roll, error) {
	build := func() (*roll, error) {
		objects, err := c.list(r, ctx)
		made := &roll{texts: make(map[string]json.RawMessage, len(objects))}
		for _, object := range objects {
			made.ids, made.texts[object.objectID()] = append(made.ids, object.objectID()), encode(object)
		}
		return made, err
	}
	if !c.ofSnapshot {
		return build()
	}
	shared, _ := r.rolls.LoadOrStore(c.kind, sync.OnceValues(build))
	return shared.(func() (*roll, error))()
}

func (r *roll) all() []json.RawMessage {
	all := make([]json.RawMessage, len(r.ids))
	for i, id := range r.ids {
		all[i] = r.texts[id]
	}
	return all
}
