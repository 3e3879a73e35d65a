package importing

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/ctf/entryform"
	"podium/internal/ctf/showcase"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// hostPages is an export's pages, with their files already stored.
type hostPages struct {
	pages []showcase.Page
	files []spec.File
	look  showcase.Look
}

func (i *ctfdImport) pages(from *tree.Tree) (own hostPages, err error) {
	site, files, slugs := i.record.Site, uploadNames{}, i.pageSlugs()
	for place, one := range site.Pages {
		page := showcase.Page{
			Slug: slugs[place], Title: cmp.Or(name.ForeignLine(one.Title), name.ForeignLine(one.Route), slugs[place]),
			Markdown: i.carryOver(from, one.Content, files, ""), Unlisted: one.Hidden,
		}
		if one.Draft {
			page.Audience = showcase.Jury
		} else if one.AuthRequired {
			page.Audience = showcase.Entrants
		}
		if one.Route == "index" {
			page.Title, page.Order = cmp.Or(name.ForeignLine(one.Title), "Welcome"), -1
		}
		own.pages = append(own.pages, page)
	}
	own.look.Accent = site.Colour
	if banner := site.Upload(site.Banner); from.IsFile(banner) && showcase.IsPicture(banner) {
		own.look.Banner = files.add(banner, "")
	}
	own.files, err = i.keep(from, files)
	return own, err
}

func (i *ctfdImport) addPages(ctx context.Context, own hostPages) error {
	for _, file := range own.files {
		if err := i.showcases.AddFile(ctx, i.seat, file); err != nil {
			return err
		}
	}
	for _, page := range own.pages {
		if _, err := i.showcases.AddPage(ctx, i.seat, page); fault.As(err) != nil {
			i.warn("the page %q is left out: %v", page.Title, err)
		} else if err != nil {
			return err
		}
	}
	if own.look == (showcase.Look{}) {
		return nil
	}
	_, err := i.showcases.UpdateLook(ctx, i.seat, func(look *showcase.Look) error {
		*look = own.look
		return nil
	})
	return err
}

func (i *ctfdImport) addEntryForm(ctx context.Context) error {
	var asked entryform.Form
	for _, bracket := range i.record.Brackets {
		division := entryform.Division{Name: groupName(bracket.Name), Help: bracket.Description}
		if !slices.ContainsFunc(asked.Divisions, func(other entryform.Division) bool { return name.Key(other.Name) == name.Key(division.Name) }) {
			asked.Divisions = append(asked.Divisions, division)
		}
	}
	places := map[int64]int{}
	for place, one := range i.record.Site.Fields {
		places[one.ID] = place
		asked.Fields = append(asked.Fields, entryform.Field{
			Label: cmp.Or(name.ForeignLine(one.Name), "?"), Help: one.Description, Checkbox: one.Boolean, Required: one.Required,
			EachMember: one.OfMember,
		})
	}
	if asked.IsEmpty() {
		return nil
	}
	form, err := i.entryForms.Update(ctx, i.seat, func(form *entryform.Form) error {
		*form = asked
		return nil
	})
	if err != nil {
		return err
	}
	answers, orphans := map[entryform.Owner]entryform.Values{}, 0
	for _, answer := range i.record.Site.Answers {
		owner := entryform.Owner{EntrantID: i.entrants[answer.Account], UserID: int64(i.users[answer.User].Ref())}
		if owner == (entryform.Owner{}) {
			orphans++
			continue
		}
		if answers[owner] == nil {
			answers[owner] = entryform.Values{}
		}
		answers[owner][form.Fields[places[answer.Field]].Key()] = answer.Value
	}
	if orphans > 0 {
		i.warn("%d answers of single players are left out, as no accounts were made", orphans)
	}
	return i.entryForms.Put(ctx, i.seat.ID, answers)
}

func groupName(bracket string) string { return cmp.Or(name.ForeignLine(bracket), "?") }
