package emblem

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/format/jsonfile"
	"podium/internal/format/tree"
	"podium/internal/model/event"
	"podium/internal/people/picture"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// The limits of a zip of pictures.
const (
	MaxZipBytes = 512 << 20
	MaxPictures = 2000
)

// Imported says what a zip of pictures gave.
type Imported struct {
	Logos     int      `json:"logos"`
	Photos    int      `json:"photos"`
	Unmatched []string `json:"unmatched" doc:"Pictures that belong to no organisation or team here, or are SVG."`
}

// Import takes the logos and photos of a folder, all or none. A picture is named after its owner, or is called logo or
// photo and lies in a folder that is, as in a CLICS contest package. Of several for one owner the largest is taken.
func (s *Service) Import(ctx context.Context, seat *contest.Seat, from *tree.Tree) (Imported, error) {
	known, err := s.ownersOf(ctx, seat.ID, from)
	if err != nil {
		return Imported{}, err
	}
	logos, photos, unmatched := known.match(from)
	switch count := len(logos) + len(photos); {
	case count == 0:
		return Imported{}, fault.Invalid("no_pictures",
			"No picture in the zip belongs to an organisation or a team here. Name them like logos/NAME.png and photos/ID.jpg.")
	case count > MaxPictures:
		return Imported{}, fault.TooLarge("too_many_pictures", "One zip can bring at most %d pictures.", MaxPictures)
	}
	var with replacements
	if with.logos, err = keepAll(ctx, from, logos, s.keepLogo); err == nil {
		with.photos, err = keepAll(ctx, from, photos, s.keepPhoto)
	}
	if err != nil {
		s.abandon(ctx, with)
		return Imported{}, err
	}
	description := locale.Say("Imported pictures: %s logos, %s photos.", len(logos), len(photos))
	return Imported{len(logos), len(photos), unmatched}, s.replace(ctx, seat, with, description)
}

// keepAll stores the file of each owner. After a failure it returns those that it has stored.
func keepAll[Owner cmp.Ordered](
	ctx context.Context, from *tree.Tree, files map[Owner]string, keep func(context.Context, []byte) (event.Picture, error),
) (map[Owner]event.Picture, error) {
	kept := map[Owner]event.Picture{}
	for _, owner := range slices.Sorted(maps.Keys(files)) {
		content, err := from.Read(files[owner], picture.MaxBytes)
		if err != nil {
			return kept, err
		}
		kept[owner], err = keep(ctx, append([]byte{}, content...))
		if refusal := fault.As(err); refusal != nil {
			return kept, fault.Invalid(refusal.Code, "%s: %s Nothing was imported.", from.Path(files[owner]), refusal)
		} else if err != nil {
			return kept, err
		}
	}
	return kept, nil
}

// owners holds organisations and entrants by the name.Key of each thing that a file may be called after.
type owners struct {
	organizations map[string]string
	entrants      map[string]int64
}

func (s *Service) ownersOf(ctx context.Context, contestID int64, from *tree.Tree) (owners, error) {
	known := owners{map[string]string{}, map[string]int64{}}
	entrants, err := s.contests.AllEntrants(ctx, contestID)
	for _, entrant := range entrants {
		known.entrants[name.Key(entrant.Name)], known.organizations[name.Key(entrant.Organization)] = entrant.ID, entrant.Organization
	}
	for _, entrant := range entrants {
		known.entrants[name.Key(entrant.ExternalID)] = entrant.ID
	}
	delete(known.entrants, "")
	listing := jsonfile.Find(from.Files(""), "organizations.json")
	if listing == "" || err != nil {
		return known, err
	}
	var listed []struct {
		ID         json.RawMessage `json:"id"`
		Name       string          `json:"name"`
		FormalName string          `json:"formal_name"`
	}
	err = jsonfile.Read(from, listing, func(data []byte) error { return json.Unmarshal(data, &listed) })
	for _, one := range listed {
		// Some systems write ids without quotes.
		id := name.Key(strings.Trim(string(one.ID), `"`))
		known.organizations[id] = cmp.Or(known.organizations[name.Key(one.FormalName)], known.organizations[name.Key(one.Name)],
			known.organizations[id])
	}
	return known, err
}

var (
	drawable     = strings.Fields(".png .jpg .jpeg .gif .webp")
	logoFolders  = strings.Fields("logos organizations organisations affiliations")
	photoFolders = strings.Fields("photos teams")
)

// match returns the file of each owner that has one, and the pictures that have no owner.
func (o owners) match(from *tree.Tree) (logos map[string]string, photos map[int64]string, unmatched []string) {
	logos, photos, unmatched = map[string]string{}, map[int64]string{}, []string{}
	larger := func(held, file string) string {
		if held != "" && from.Size(held) >= from.Size(file) {
			return held
		}
		return file
	}
	for _, file := range from.Files("") {
		whole := strings.ToLower(from.Path(file))
		extension, folders := path.Ext(whole), strings.Split(path.Dir(whole), "/")
		within := func(names []string) bool {
			return slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(names, folder) })
		}
		called := strings.TrimSuffix(path.Base(whole), extension)
		role, _, _ := strings.Cut(called, ".")
		if role == "logo" || role == "photo" {
			called = folders[len(folders)-1]
		}
		organization, entrant := o.organizations[name.Key(called)], o.entrants[name.Key(called)]
		switch isDrawable := slices.Contains(drawable, extension); {
		case isDrawable && organization != "" && role != "photo" && !within(photoFolders):
			logos[organization] = larger(logos[organization], file)
		case isDrawable && entrant != 0 && role != "logo" && !within(logoFolders):
			photos[entrant] = larger(photos[entrant], file)
		case isDrawable || extension == ".svg":
			unmatched = append(unmatched, from.Path(file))
		}
	}
	return logos, photos, unmatched
}
