package personal

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"podium/internal/model/spec"
	"podium/internal/store/db"
)

// Archive is the zip of one person's data, as it is being written.
type Archive struct{ zip *zip.Writer }

// Create begins the next file. None has a time, so the same data gives the same bytes.
func (a *Archive) Create(name string) (io.Writer, error) { return a.zip.Create(name) }

// JSON adds a document.
func (a *Archive) JSON(name string, document any) error {
	to, err := a.Create(name)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// Export writes a zip with a file for each table that has something of a person, and with what the holders add.
func (h *Holders) Export(ctx context.Context, person *Person, to io.Writer) error {
	archive, tables := &Archive{zip.NewWriter(to)}, map[string][]map[string]any{}
	for _, holder := range h.all {
		for _, rows := range holder.Rows {
			found, err := h.read(ctx, rows, person)
			if err != nil {
				return err
			}
			if len(found) > 0 {
				tables[rows.Table] = append(tables[rows.Table], found...)
			}
		}
		if holder.Export != nil {
			if err := holder.Export(ctx, person, archive); err != nil {
				return err
			}
		}
	}
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		if err := archive.JSON(table+".json", tables[table]); err != nil {
			return err
		}
	}
	return archive.zip.Close()
}

func (h *Holders) read(ctx context.Context, rows Rows, person *Person) (found []map[string]any, _ error) {
	if rows.Export == "" {
		return nil, nil
	}
	for ids := range slices.Chunk(rows.idsOf(person), Batch) {
		err := h.db.Each(ctx, func(next *sqlx.Rows) error {
			stored, row := map[string]any{}, map[string]any{}
			err := next.MapScan(stored)
			for column, value := range stored {
				row[strings.TrimSuffix(column, documentMark)] = readable(column, value)
			}
			found = append(found, row)
			return err
		}, "SELECT "+rows.Export+" FROM "+rows.Table+rows.where()+" ORDER BY "+rows.Export[:strings.Index(rows.Export+",", ",")], ids)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// documentMark ends the name under which Rows.Export lists a column of JSON, as in "answers AS answers_json".
const documentMark = "_json"

// readable gives a stored value the form that the API would, going by the way in which the schema names its columns.
func readable(column string, value any) any {
	switch value := value.(type) {
	case []byte:
		return readable(column, string(value))
	case string:
		if strings.HasSuffix(column, documentMark) {
			return json.RawMessage(value)
		}
	case int64:
		switch {
		case strings.HasPrefix(column, "is_"):
			return value != 0
		case strings.HasSuffix(column, "_at") && value == 0:
			return nil
		case strings.HasSuffix(column, "_at"):
			var at db.Time
			_ = at.Scan(value) // Any integer is a time.
			return at.Time
		case slices.Contains([]string{"score", "points", "out_of", "cost"}, column):
			return spec.Score(value)
		}
	}
	return value
}
