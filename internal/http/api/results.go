package api

import (
	"bytes"
	"time"

	"podium/internal/format/sheet"
	"podium/internal/format/tree"
	"podium/internal/hall/results"
	"podium/internal/http/route"
	"podium/internal/text/fault"
	"podium/internal/transfer/importing"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /contests/{contest}/finalize", route.Judge, "Make the results final, and store their table", a.finalize)
		handleBody(a, "POST /contests/{contest}/rebuild", route.Judge, "Score afresh from what is stored, and report and repair differences",
			func(c *route.Call, _ nothing) (results.Report, error) { return a.Results.Rebuild(c, c.Seat) })
		handle(a, "GET /contests/{contest}/results", route.Spectator, "Read a final table",
			func(c *route.Call, query *tableQuery) (*results.Table, error) {
				return a.Results.Table(c, c.Seat, query.Table)
			})
		handle(a, "GET /contests/{contest}/results/history", route.Observer,
			"List the final tables, and what keeps the results from being final", a.resultHistory)
		stream(a, "GET /contests/{contest}/results/export", route.Spectator, "Download all rows of the board", "*/*", a.exportResults,
			parameter("query", "format", "csv, the default, xlsx or html."), parameter("query", "view", "public, the default, or jury."),
			parameter("query", "group", "Only the entrants of this group."), parameter("query", "table", "The number of a stored final table."))
		handle(a, "GET /contests/{contest}/ceremony", route.Observer, "Read the steps that lead from the frozen board to the true one",
			func(c *route.Call, query *ceremonyQuery) (results.Ceremony, error) {
				return a.Results.Ceremony(c, c.Seat.Contest, query.Group, query.Force)
			})
		handle(a, "POST /contests/import", route.Staff, "Import a CLICS feed, or a zip of endpoint files, as a finished contest", a.importContest,
			takes("application/x-ndjson", "application/zip"))
	})
}

type tableQuery struct {
	Table int64 `query:"table" minimum:"0" doc:"The number of an earlier table, for the jury."`
}

type ceremonyQuery struct {
	Force bool   `query:"force" doc:"Gives the script, without awards, also while it can crown nobody."`
	Group string `query:"group" doc:"Only the entrants of this group."`
}

type finalReply struct {
	FinalizedAt time.Time `json:"finalized_at"`
}

func (a *api) finalize(c *route.Call, _ nothing) (finalReply, error) {
	final, err := a.Results.Finalize(c, c.Seat.ID, c.User)
	if err != nil {
		return finalReply{}, err
	}
	return finalReply{final.FinalizedAt}, nil
}

type resultHistory struct {
	FinalizedAt time.Time         `json:"finalized_at,omitzero"`
	Obstacles   results.Obstacles `json:"obstacles"`
	Tables      []results.Edition `json:"tables"`
}

func (a *api) resultHistory(c *route.Call, _ *nothing) (resultHistory, error) {
	tables, err := a.Results.History(c, c.Seat.Contest)
	if err != nil {
		return resultHistory{}, err
	}
	obstacles, err := a.Results.Obstacles(c, c.Seat.Contest)
	return resultHistory{c.Seat.FinalizedAt, obstacles, orEmpty(tables)}, err
}

func (a *api) exportResults(c *route.Call) error {
	query, err := c.BoardQuery()
	if err != nil {
		return err
	}
	number, err := c.Number("table")
	if err != nil {
		return err
	}
	done, err := a.Results.TakeTurn(c, c.Seat)
	if err != nil {
		return err
	}
	defer done()
	export, err := a.Results.Export(c, c.Seat, query, number)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	switch format, name := c.Query("format"), c.Seat.Slug+"-results."; format {
	case "", "csv":
		c.Download(name+"csv", "text/csv; charset=utf-8")
		err = sheet.WriteCSV(&file, export.Sheet())
	case "xlsx":
		c.Download(name+format, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
		err = sheet.WriteXLSX(&file, export.Sheet())
	case "html":
		c.Download(name+format, "text/html; charset=utf-8")
		err = export.WriteHTML(&file, c.Language())
	default:
		err = fault.Invalid("invalid_parameter", "%q is not a format of results. Use csv, xlsx or html.", format)
	}
	// A slow reader must not keep the turn.
	done()
	if err == nil {
		_, _ = file.WriteTo(c.Writer)
	}
	return err
}

func (a *api) importContest(c *route.Call, query *recordQuery) (results.Imported, error) {
	upload, err := c.Upload(importing.MaxRecordBytes)
	if err != nil {
		return results.Imported{}, err
	}
	record, err := a.Imports.ReadContestRecord(upload, query.Names)
	if err != nil {
		return results.Imported{}, err
	}
	return a.Results.Import(c, c.User, record, query.ImportOptions)
}

type recordQuery struct {
	results.ImportOptions
	tree.Names
}
