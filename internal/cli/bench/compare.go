package bench

import (
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// compare alternates Podium and its baseline, so that whatever else the machine does hits both.
func (r *run) compare(row Row, repeats int, podium, baseline func() float64) Row {
	var ours, theirs []float64
	for i := range r.sized(repeats) {
		check(r.ctx.Err())
		ours, theirs = append(ours, podium()), append(theirs, baseline())
		r.say("%s %d of %d: %.4g against %.4g %s", row.Name, i+1, r.sized(repeats), ours[i], theirs[i], row.Unit)
	}
	return row.of(ours, theirs)
}

func (r Row) of(ours, theirs []float64) Row {
	var ratios []float64
	for i := range ours {
		if theirs[i] != 0 {
			ratios = append(ratios, ours[i]/theirs[i])
		}
	}
	r.Podium, r.Baseline, r.Ratio = quantile(ours, 0.5), quantile(theirs, 0.5), quantile(ratios, 0.5)
	return r
}

// quantile returns the least value that the given share of all is not above, or 0 if there is none.
func quantile(values []float64, share float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[int(math.Ceil(share*float64(len(values))))-1]
}

func deviation(values []float64) float64 {
	var sum, squares float64
	for _, value := range values {
		sum, squares = sum+value, squares+value*value
	}
	mean := sum / float64(len(values))
	return math.Sqrt(max(0, squares/float64(len(values))-mean*mean))
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func timed(step func()) time.Duration {
	began := time.Now()
	step()
	return time.Since(began)
}

// together runs the steps at once.
func together(steps ...func()) {
	var group errgroup.Group
	for _, step := range steps {
		group.Go(func() error { return attempt(step) })
	}
	check(group.Wait())
}

// spread has so many clients take the numbers below count, each as soon as it has finished its last.
func spread(clients, count int, step func(i int)) {
	var (
		mu   sync.Mutex
		next int
	)
	together(slices.Repeat([]func(){func() {
		for {
			mu.Lock()
			mine := next
			next++
			mu.Unlock()
			if mine >= count {
				return
			}
			step(mine)
		}
	}}, clients)...)
}

// onSchedule starts each step at its time whether or not those before have ended, so that a stall
// counts against all that it delays.
func onSchedule(times []time.Time, step func()) {
	var group errgroup.Group
	for _, at := range times {
		time.Sleep(time.Until(at))
		group.Go(func() error { return attempt(step) })
	}
	check(group.Wait())
}

func schedule(perSecond int, length time.Duration) (times []time.Time) {
	start := time.Now().Add(10 * time.Millisecond)
	for after := time.Duration(0); after < length; after += time.Second / time.Duration(perSecond) {
		times = append(times, start.Add(after))
	}
	return times
}
