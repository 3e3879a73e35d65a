package server

import (
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"podium/internal/api"
	"podium/internal/route"
	"podium/internal/site"
)

func registerHealth(table *route.Table, s *site.Site) {
	table.Handle(route.Route{Method: "GET", Path: "/readyz", Access: route.Anyone}, func(c *route.Call) error {
		fmt.Fprintln(c.Writer, "ready")
		return nil
	}, api.Refuse)

	registry := prometheus.NewRegistry()
	queries := func(kind string, count func() int64) prometheus.Collector {
		return prometheus.NewCounterFunc(prometheus.CounterOpts{
			Name: "podium_db_queries_total", Help: "Statements sent to the database.", ConstLabels: prometheus.Labels{"kind": kind},
		}, func() float64 { return float64(count()) })
	}
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		queries("read", func() int64 { reads, _ := s.DB.Queries(); return reads }),
		queries("write", func() int64 { _, writes := s.DB.Queries(); return writes }),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "podium_sockets", Help: "Open WebSockets."},
			func() float64 { return float64(s.Boards.Sockets()) }),
	)
	metrics := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	table.Handle(route.Route{Method: "GET", Path: "/metrics", Access: route.Admin}, func(c *route.Call) error {
		metrics.ServeHTTP(c.Writer, c.Request)
		return nil
	}, api.Refuse)
}
