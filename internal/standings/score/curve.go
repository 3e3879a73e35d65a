package score

import (
	"math"
	"math/big"

	"podium/internal/model/event"
	"podium/internal/model/spec"
)

// DefaultPoints is the value of a task under ctf that states none.
func DefaultPoints() event.Points {
	return event.Points{Curve: event.Reciprocal, Initial: 500 * spec.Point, Minimum: 50 * spec.Point, Decay: 0.1}
}

// Curves lists the curves, the default first.
func Curves() []event.Curve {
	return []event.Curve{event.Reciprocal, event.Static, event.Linear, event.Parabolic, event.Exponential}
}

// Value returns what a task is worth after so many counted solves.
//
// The linear and parabolic curves are CTFd's and the exponential one is GZCTF's, down to the order
// of their float64 operations. Each product is converted explicitly, or Go would fuse it with the
// following sum on some processors and round differently.
func Value(points event.Points, solves int) spec.Score {
	initial, minimum, decay := points.Initial.Points(), points.Minimum.Points(), points.Decay
	n, k := float64(solves), float64(max(solves-1, 0))
	var value float64
	switch points.Curve {
	case event.Reciprocal:
		// The nudge keeps a true half from being rounded down for the error of a decimal decay.
		value = math.Floor(minimum + (initial-minimum)/(1+float64(n*decay)) + 0.5 + 1e-9)
	case event.Linear:
		value = max(minimum, math.Ceil(initial-float64(decay*k)))
	case event.Parabolic:
		if decay == 0 {
			decay = 1
		}
		value = max(minimum, math.Ceil(float64((minimum-initial)/(decay*decay)*(k*k))+initial))
	case event.Exponential:
		if solves <= 1 || initial == 0 {
			return points.Initial
		}
		ratio := minimum / initial
		value = math.Floor(initial * (ratio + float64((1-ratio)*math.Exp((1-n)/decay))))
	default:
		return points.Initial
	}
	return spec.RoundScore(value)
}

// scale returns score * to / from, to the nearest step of a score.
func scale(score, to, from spec.Score) spec.Score {
	if to == from {
		return score
	}
	product := new(big.Int).Mul(big.NewInt(int64(score)), big.NewInt(int64(to)))
	product.Add(product, big.NewInt(int64(from/2)))
	return spec.Score(product.Div(product, big.NewInt(int64(from))).Int64())
}
