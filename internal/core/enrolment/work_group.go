package enrolment

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// A work group is one entrant of a course's homework, so it has one list of submissions, one clock and one mark. Each student
// also has an entrant of their own, which holds their name, their section and what they handed in alone. It is hidden while
// they are in a group.

// Student is one who does a course's homework.
type Student struct {
	User    string `json:"user"`
	Name    string `json:"name" doc:"As on the roster."`
	Section string `json:"section,omitempty"`
	Group   string `json:"group,omitempty" doc:"Left out for one who works alone."`

	UserID int64 `json:"-"`
	// Own is the student's own entrant, and In the one for which they hand in now.
	Own *contest.Entrant `json:"-"`
	In  *contest.Entrant `json:"-"`
}

// Students lists those who do a course's homework, by user name.
func (s *Service) Students(ctx context.Context, host *contest.Contest) (students []*Student, err error) {
	entrants, err := s.contests.AllEntrants(ctx, host.ID)
	if err != nil {
		return nil, err
	}
	own, ids := map[string]*contest.Entrant{}, make([]int64, len(entrants))
	for i, entrant := range entrants {
		own[entrant.ExternalID], ids[i] = entrant, entrant.ID
	}
	members, err := s.contests.Members(ctx, ids...)
	for _, entrant := range entrants {
		for _, member := range members[entrant.ID] {
			student := &Student{User: member.Name, UserID: member.UserID, Own: entrant, In: entrant}
			if entrant.IsWorkGroup() {
				// One whom the jury has entered straight into a team has no entrant of their own yet.
				unsaved := &contest.Entrant{}
				unsaved.Name, unsaved.ExternalID = cmp.Or(member.DisplayName, member.Name), member.Name
				student.Group, student.Own = entrant.Name, cmp.Or(own[member.Name], unsaved)
			}
			student.Name, student.Section = student.Own.Name, strings.Join(student.Own.Groups, ", ")
			students = append(students, student)
		}
	}
	slices.SortFunc(students, func(a, b *Student) int { return cmp.Compare(a.User, b.User) })
	return students, err
}

// Grouping puts a student into the group of a name, or for none lets them work alone.
type Grouping struct{ User, Group string }

var errNoCourse = fault.Conflict("not_homework", "Only a course's homework has groups.")

// SetGroups places students on a teacher's word, all or none, at any time and in groups of any size. The others stay where
// they are. It returns how many have moved.
func (s *Service) SetGroups(ctx context.Context, seat *contest.Seat, wanted []Grouping) (moved int, err error) {
	caller := ctx
	err = s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		room, err := s.openRoom(ctx, e)
		if err != nil {
			return err
		}
		for _, grouping := range wanted {
			if err := room.place(ctx, grouping); err != nil {
				return err
			}
		}
		moved = len(room.moves)
		return room.close(ctx, caller)
	})
	return moved, err
}

// CopyGroups gives homework the groups of other homework, as far as it has the same students.
func (s *Service) CopyGroups(ctx context.Context, seat *contest.Seat, fromSlug string) (moved int, err error) {
	from, err := s.contests.BySlug(ctx, fromSlug)
	if err != nil || from.CourseID == 0 || from.CourseID != seat.CourseID {
		return 0, cmp.Or(err, contest.NotFound(fromSlug))
	}
	theirs, err := s.Students(ctx, from)
	if err != nil {
		return 0, err
	}
	ours, err := s.Students(ctx, seat.Contest)
	if err != nil {
		return 0, err
	}
	groups, wanted := map[int64]string{}, []Grouping{}
	for _, student := range theirs {
		groups[student.UserID] = student.Group
	}
	for _, student := range ours {
		wanted = append(wanted, Grouping{student.User, groups[student.UserID]})
	}
	return s.SetGroups(ctx, seat, wanted)
}

// room is one change to the groups of a homework, under its lock.
type room struct {
	*Service
	edit *contest.Edit
	// students and groups are found by the keys of their names. A group that all have left is kept if it has work.
	students map[string]*Student
	groups   map[string]*contest.Entrant
	moves    []move
}

type move struct {
	*Student
	from *contest.Entrant
}

func (s *Service) openRoom(ctx context.Context, e *contest.Edit) (*room, error) {
	if e.CourseID == 0 {
		return nil, errNoCourse
	}
	students, err := s.Students(ctx, e.Contest)
	if err != nil {
		return nil, err
	}
	r := &room{Service: s, edit: e, students: map[string]*Student{}, groups: map[string]*contest.Entrant{}}
	for _, student := range students {
		r.students[name.Key(student.User)] = student
	}
	entrants, err := s.contests.AllEntrants(ctx, e.ID)
	for _, entrant := range entrants {
		if entrant.IsWorkGroup() {
			r.groups[name.Key(entrant.Name)] = entrant
		}
	}
	return r, err
}

func newWorkGroup(groupName string) *contest.Entrant {
	group := &contest.Entrant{Invitation: name.Code(invitationLength)}
	group.Name = groupName
	return group
}

// place moves a student for a teacher, after which the group is the teacher's to change.
func (r *room) place(ctx context.Context, grouping Grouping) error {
	student := r.students[name.Key(grouping.User)]
	if student == nil {
		return fault.Invalid("not_a_student", "%s is not a student of this homework. Nothing was changed.", grouping.User)
	}
	if err := name.Line(locale.Say("A group's name"), &grouping.Group); err != nil {
		return err
	}
	if grouping.Group == "" {
		return r.move(ctx, student, student.Own)
	}
	group := cmp.Or(r.groups[name.Key(grouping.Group)], newWorkGroup(grouping.Group))
	if !group.Listed {
		group.Listed, r.groups[name.Key(grouping.Group)] = true, group
		if err := r.edit.SaveEntrant(ctx, group); err != nil {
			return err
		}
	}
	return r.move(ctx, student, group)
}

func (r *room) move(ctx context.Context, student *Student, to *contest.Entrant) error {
	if student.In.ID == to.ID {
		return nil
	}
	if err := student.In.RefuseIfBanned(); err != nil {
		return err
	}
	student.Own.Hidden = to != student.Own
	if err := r.edit.SaveEntrant(ctx, student.Own); err != nil {
		return err
	}
	if student.Own.Hidden {
		r.edit.Record("group_joined", "", locale.Say("Put %s into %s.", student.User, to.Name))
	} else {
		r.edit.Record("group_left", "", locale.Say("Took %s out of %s.", student.User, student.In.Name))
	}
	r.moves, student.In = append(r.moves, move{student, student.In}), to
	return r.edit.ShiftMember(ctx, student.UserID, to)
}

// close says what the moves cost, and brings the groups into line with their members.
func (r *room) close(ctx, caller context.Context) error {
	var loseWork, loseTime []string
	for _, one := range r.moves {
		handedIn, err := r.submissions.AnyBy(ctx, one.from.ID)
		if err != nil {
			return err
		}
		if handedIn {
			loseWork = append(loseWork, one.Name)
		}
		if one.from.ExtraMinutes > one.In.ExtraMinutes || one.from.TimerExtra() > one.In.TimerExtra() {
			loseTime = append(loseTime, one.Name)
		}
	}
	if len(loseWork) > 0 {
		err := fault.Caution(caller, "leaves_work", "What has been handed in so far will no longer count for %s.", strings.Join(loseWork, ", "))
		if err != nil {
			return err
		}
	}
	if len(loseTime) > 0 {
		err := fault.Caution(caller, "leaves_extension", "An extension does not move with a student, so there will be less time for %s.",
			strings.Join(loseTime, ", "))
		if err != nil {
			return err
		}
	}
	return r.tidyGroups(ctx, r.edit)
}

// tidyGroups puts each group into its members' sections. One that all have left is deleted or, if it has work, hidden.
func (s *Service) tidyGroups(ctx context.Context, e *contest.Edit) error {
	students, err := s.Students(ctx, e.Contest)
	if err != nil {
		return err
	}
	sections, peopled := map[int64][]string{}, map[int64]bool{}
	for _, student := range students {
		sections[student.In.ID], peopled[student.In.ID] = append(sections[student.In.ID], student.Own.Groups...), true
	}
	entrants, err := s.contests.AllEntrants(ctx, e.ID)
	for _, group := range entrants {
		if group.IsWorkGroup() && err == nil {
			err = s.tidyGroup(ctx, e, group, sections[group.ID], peopled[group.ID])
		}
	}
	return err
}

func (s *Service) tidyGroup(ctx context.Context, e *contest.Edit, group *contest.Entrant, sections []string, peopled bool) error {
	if !peopled {
		if hasWork, err := s.hasCompeted(ctx, group.ID); err != nil {
			return err
		} else if !hasWork {
			return s.deleteEntrant(ctx, e, group, nil)
		}
	}
	sections = slices.Compact(slices.Sorted(slices.Values(sections)))
	sections = sections[:min(len(sections), contest.MaxGroups)]
	// A teacher's own unofficial team stays as it is.
	if group.Unofficial || group.Hidden != peopled && slices.Equal(group.Groups, sections) {
		return nil
	}
	group.Hidden, group.Groups = !peopled, sections
	return e.SaveEntrant(ctx, group)
}
