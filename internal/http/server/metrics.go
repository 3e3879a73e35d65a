package server

import (
	"context"
	"math"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"podium/internal/core/queue"
	"podium/internal/http/api"
	"podium/internal/http/route"
	"podium/internal/site"
)

func registerMetrics(table *route.Table, s *site.Site) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	countRequests(factory, table)

	queries := func(kind string, count func() int64) {
		factory.NewCounterFunc(prometheus.CounterOpts{
			Name: "podium_db_queries_total", Help: "Statements sent to the database.", ConstLabels: prometheus.Labels{"kind": kind},
		}, func() float64 { return float64(count()) })
	}
	queries("read", func() int64 { reads, _ := s.DB.Queries(); return reads })
	queries("write", func() int64 { _, writes := s.DB.Queries(); return writes })
	factory.NewCounterFunc(prometheus.CounterOpts{Name: "podium_judgements_total", Help: "Results that this node has taken from workers."},
		func() float64 { return float64(s.Queue.Finished()) })

	gauge := func(name, help string, value func() float64) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, value)
	}
	gauge("podium_sockets", "Open WebSockets.", func() float64 { return float64(s.Boards.Sockets()) })
	gauge("podium_board_lag_entries", "Ledger entries that the board furthest behind has yet to fold in.",
		func() float64 { return float64(s.Boards.Lag()) })
	gauge("podium_db_away", "1 while this node's polls of the database fail.",
		func() float64 { return map[bool]float64{true: 1}[s.Bus.CutOff()] })
	gauge("podium_disk_free_bytes", "Room left on the fullest disk that this node writes to.", func() float64 {
		free, err := s.Disk.Free()
		if err != nil {
			return math.NaN()
		}
		return float64(free)
	})
	gauge("podium_disk_low", "1 while that is under 1 GiB.", func() float64 {
		warning, _ := s.Checklist.LowDisk() // The gauge above shows a failure.
		return map[bool]float64{true: 1}[warning != nil]
	})
	ofQueue := func(figure func(queue.Figures) float64) func() float64 {
		return func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
			defer cancel()
			figures, err := s.Queue.Figures(ctx)
			if err != nil {
				return math.NaN()
			}
			return figure(figures)
		}
	}
	gauge("podium_queue_depth", "Jobs that wait or are being judged, on the whole site.",
		ofQueue(func(f queue.Figures) float64 { return float64(f.Depth) }))
	gauge("podium_queue_age_seconds", "The age of the oldest job, rejudges aside.",
		ofQueue(func(f queue.Figures) float64 { return f.Age.Seconds() }))

	metrics := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	table.Handle(route.Route{Method: "GET", Path: "/metrics", Access: route.Admin, Vital: true}, func(c *route.Call) error {
		metrics.ServeHTTP(c.Writer, c.Request)
		return nil
	}, api.Refuse)
}

func countRequests(factory promauto.Factory, table *route.Table) {
	durations := factory.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "podium_request_seconds",
		Help:    "Requests, by route and by the status of their refusal, or ok.",
		Buckets: []float64{.005, .025, .1, .5, 2.5},
	}, []string{"route", "status"})
	table.Observe(func(pattern string, refusal int, took time.Duration) {
		status := "ok"
		if refusal != 0 {
			status = strconv.Itoa(refusal)
		}
		durations.WithLabelValues(pattern, status).Observe(took.Seconds())
	})
}
