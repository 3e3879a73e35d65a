package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/ctf/engine"
	"podium/internal/model/spec"
	"podium/internal/standings/live"
	"podium/internal/store/db"
)

// ImageState is where the making of an image stands.
type ImageState string

// The states of an image.
const (
	ImageFailed   ImageState = "failed"
	ImageBuilding ImageState = "building"
	ImageWaiting  ImageState = "waiting"
	ImageReady    ImageState = "ready"
)

var worstImageFirst = []ImageState{ImageFailed, ImageBuilding, ImageWaiting, ImageReady}

const (
	buildsAtOnce  = 2
	buildPatience = time.Hour
	buildLogBytes = 256 << 10
	// pullPause is how long after a failed pull the next is tried. A failed build waits for the jury, or for a change.
	pullPause = time.Minute
	// builtMark begins the name of an image that is built, and that of no other.
	builtMark = "#"
)

func imageName(c spec.Container) string {
	if c.Build != nil {
		return builtMark + spec.Digest(c.Build)
	}
	return c.Image
}

type imageRow struct {
	Name       string     `db:"name"`
	State      ImageState `db:"state"`
	EngineName string     `db:"engine_name"`
	ChangedAt  db.Time    `db:"changed_at"`
}

// imageRows holds the site's images by their names. One without a row is waiting.
type imageRows map[string]imageRow

func (s *Service) imageRows(ctx context.Context) (imageRows, error) {
	var rows []imageRow
	err := s.db.Select(ctx, &rows, "SELECT name, state, engine_name, changed_at FROM service_images")
	byName := imageRows{}
	for _, one := range rows {
		byName[one.Name] = one
	}
	return byName, err
}

func (rows imageRows) stateOf(service *spec.Service) ImageState {
	worst := len(worstImageFirst) - 1
	for _, container := range service.Containers() {
		worst = min(worst, slices.Index(worstImageFirst, cmp.Or(rows[imageName(container)].State, ImageWaiting)))
	}
	return worstImageFirst[worst]
}

// BuildLog is what the engine has said while making one image.
type BuildLog struct {
	Container string     `json:"container"`
	State     ImageState `json:"state" db:"state" enum:"waiting,building,ready,failed"`
	Log       string     `json:"log" db:"log_end" doc:"Its end."`
	Dropped   int        `json:"dropped" db:"log_dropped" doc:"How many bytes came before that."`
}

// BuildLogs returns one for each container of a task's service.
func (s *Service) BuildLogs(ctx context.Context, seat *contest.Seat, label string) (logs []BuildLog, err error) {
	task, challenge, err := s.open(ctx, seat, label)
	if err != nil {
		return nil, err
	}
	if err := s.refuseUnlessEntrusted(ctx, seat, task); err != nil {
		return nil, err
	}
	for _, container := range challenge.Service.Containers() {
		log := BuildLog{Container: container.Name, State: ImageWaiting}
		const query = "SELECT state, log_end, log_dropped FROM service_images WHERE name = ?"
		if _, err := s.db.Find(ctx, &log, query, imageName(container)); err != nil {
			return nil, err
		}
		logs = append(logs, log)
	}
	return logs, nil
}

// BuildAgain has those images of a contest that have failed tried once more.
func (s *Service) BuildAgain(ctx context.Context, seat *contest.Seat) error {
	wanted, err := s.wantedIn(ctx, seat.Contest)
	for _, one := range wanted {
		for _, container := range one.challenge.Service.Containers() {
			if err := s.db.Exec(ctx, "DELETE FROM service_images WHERE name = ? AND state = 'failed'", imageName(container)); err != nil {
				return err
			}
		}
	}
	s.wake(ctx)
	return err
}

// provideImages begins to make what is missing of the images that some services need, the earlier ones first.
func (k *keeper) provideImages(rows imageRows, needs []need) {
	for _, needed := range needs {
		for _, container := range needed.service.Containers() {
			name := imageName(container)
			switch row := rows[name]; {
			case row.State == ImageReady, row.State == ImageFailed && (container.Build != nil || time.Since(row.ChangedAt.Time) < pullPause):
			case len(k.building) < buildsAtOnce && !k.building[name] && k.lastTrouble == "":
				k.building[name] = true
				k.work.Go(func() {
					k.provide(name, container.Build, needed.contestID)
					k.post(func() { delete(k.building, name) })
				})
			}
		}
	}
}

// provide makes one image, and keeps its row up with the log.
func (k *keeper) provide(name string, build *spec.Build, contestID int64) {
	ctx, cancel := context.WithTimeout(k.ctx, buildPatience)
	defer cancel()
	log := engine.Tail{Most: buildLogBytes}
	store := func(state ImageState, engineName string) {
		text, dropped := log.Text()
		err := k.db.Tx(k.ctx, func(ctx context.Context) error {
			if err := k.db.Exec(ctx, "DELETE FROM service_images WHERE name = ?", name); err != nil {
				return err
			}
			return k.db.InsertRows(ctx, "service_images (name, state, engine_name, log_end, log_dropped, changed_at)",
				[][]any{{name, state, engineName, text, dropped, db.Now()}})
		})
		k.warn("the state of an image was not stored", err)
		k.boards.Notify(contestID, live.Jury, TopicAll)
	}
	image := engine.Image{Site: k.site, Name: strings.TrimPrefix(name, builtMark), Build: build}
	image.Open = func() (io.ReadCloser, error) { return k.blobs.Open(build.Context.Hash) }
	var engineName string
	done := make(chan error)
	go func() {
		var err error
		engineName, err = k.on.Engine.Provide(ctx, image, &log)
		done <- err
	}()
	// An image that the engine has already is ready before the first tick.
	for tick := time.Tick(time.Second); ; {
		select {
		case <-tick:
			store(ImageBuilding, "")
		case err := <-done:
			switch {
			case err == nil:
				store(ImageReady, engineName)
			case errors.Is(err, engine.ErrAway) && ctx.Err() == nil:
				pause(k.ctx, awayPause)
			case k.ctx.Err() == nil:
				slog.Warn("the image of a service was not made", "image", name, "cause", err)
				fmt.Fprintln(&log, err)
				store(ImageFailed, "")
			}
			return
		}
	}
}

// discardImages forgets the images that nothing needs, and removes those of them that were built here. It waits until
// no build is under way, since an old image holds the layers that spare a new one most of its work.
func (k *keeper) discardImages(rows imageRows, needs []need) {
	unneeded := maps.Clone(rows)
	for _, needed := range needs {
		for _, container := range needed.service.Containers() {
			delete(unneeded, imageName(container))
		}
	}
	if len(k.building) > 0 || len(k.removing) > 0 || k.lastTrouble != "" {
		return
	}
	for name, row := range unneeded {
		if time.Since(k.discarded[name]) < pullPause {
			continue
		}
		k.building[name], k.discarded[name] = true, time.Now()
		k.work.Go(func() {
			var err error
			if strings.HasPrefix(name, builtMark) && row.State == ImageReady {
				err = k.on.Engine.Discard(k.ctx, row.EngineName)
			}
			if err == nil {
				err = k.db.Exec(k.ctx, "DELETE FROM service_images WHERE name = ?", name)
			}
			k.warn("an image that nothing needs was not removed", err)
			k.post(func() {
				delete(k.building, name)
				if err == nil {
					delete(k.discarded, name)
				}
			})
		})
		return
	}
}
