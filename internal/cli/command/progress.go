package command

import (
	"context"
	"io"
	"log/slog"
	"os"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/time/rate"
)

// progress shows how far long work has come: as a bar on a terminal, and elsewhere as a line now and then.
type progress struct {
	add func(amount int64)
	end func()
}

func asCount() decor.Decorator { return decor.CountersNoUnit("%d of %d") }
func asBytes() decor.Decorator { return decor.CountersKibiByte("% .1f of % .1f") }

func startProgress(work string, total int64, figures func() decor.Decorator) progress {
	if !isTerminal(os.Stderr) {
		var done atomic.Int64
		sometimes := &rate.Sometimes{Interval: 2 * time.Second}
		// This uses up the first turn, so that short work says nothing.
		sometimes.Do(func() {})
		return progress{end: func() {}, add: func(amount int64) {
			now := done.Add(amount)
			sometimes.Do(func() { slog.Info(work, "done", now, "of", total) })
		}}
	}
	bars := mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
	// A bar without a total of its own stays when it is full, while the server works on an upload.
	bar := bars.AddBar(0, mpb.PrependDecorators(decor.Name(oneLine(work))), mpb.AppendDecorators(figures()))
	bar.SetTotal(total, false)
	return progress{add: bar.IncrInt64, end: func() {
		bar.Abort(true)
		bars.Wait()
	}}
}

// stillAt says now and then that work whose length is unknown goes on, until end is called.
func stillAt(ctx context.Context, work string) (end func()) {
	ctx, end = context.WithCancel(ctx)
	go func(began time.Time) {
		for pause(ctx, 3*time.Second) == nil {
			slog.Info("still "+work, "after", time.Since(began).Round(time.Second))
		}
	}(time.Now())
	return end
}

// countedReader adds what is read to a progress.
type countedReader struct {
	io.Reader
	shown progress
}

func (r countedReader) Read(into []byte) (int, error) {
	count, err := r.Reader.Read(into)
	r.shown.add(int64(count))
	return count, err
}
