package site

import (
	"context"
	"strings"
	"time"

	"podium/internal/authoring/editor"
	"podium/internal/authoring/reference"
	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/examdevice"
	"podium/internal/core/merging"
	"podium/internal/core/privacy"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/rejudge"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/core/testrun"
	"podium/internal/ctf/challenge"
	"podium/internal/ctf/ctfdapi"
	"podium/internal/ctf/entryform"
	"podium/internal/ctf/flagcheck"
	"podium/internal/ctf/instance"
	"podium/internal/ctf/showcase"
	"podium/internal/ctf/unlock"
	"podium/internal/ctf/webhook"
	"podium/internal/ctf/writeup"
	"podium/internal/hall/balloon"
	"podium/internal/hall/claim"
	"podium/internal/hall/clarification"
	"podium/internal/hall/clicsapi"
	"podium/internal/hall/emblem"
	"podium/internal/hall/printing"
	"podium/internal/hall/resubmission"
	"podium/internal/hall/results"
	"podium/internal/hall/shadow"
	"podium/internal/hall/triage"
	"podium/internal/hall/verification"
	"podium/internal/hall/virtual"
	"podium/internal/judge/judge"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/people/brand"
	"podium/internal/people/identity"
	"podium/internal/people/inbox"
	"podium/internal/people/mail"
	"podium/internal/people/mailing"
	"podium/internal/people/picture"
	"podium/internal/practice/archive"
	"podium/internal/practice/forum"
	"podium/internal/practice/search"
	"podium/internal/practice/training"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/outbox"
	"podium/internal/store/personal"
	"podium/internal/store/retry"
	"podium/internal/store/sweep"
	"podium/internal/teaching/course"
	"podium/internal/teaching/grading"
	"podium/internal/teaching/invitation"
	"podium/internal/teaching/lms"
	"podium/internal/teaching/quiz"
	"podium/internal/teaching/retention"
	"podium/internal/transfer/checklist"
	"podium/internal/transfer/importing"
	"podium/internal/transfer/staticsite"
)

// build makes the services, from the lowest up. Where one must ask a higher one, it gets a function
// that finds that service once the site is whole.
func (s *Site) build(catalog []judge.Declared, deployment *instance.Deployment) {
	s.Retries = retry.New(s.DB)
	s.Outbox = outbox.New(s.DB, s.Bus)
	s.Ledger = ledger.New(s.DB, s.Bus)
	s.Boards = live.New(s.Ledger, s.Bus)
	s.buildPeople()
	s.buildCore(catalog)
	s.Pictures = picture.New(s.DB, s.Accounts.ShowsPicture, s.Brand.ShowsPicture, s.Contests.ShowsPicture,
		func(ctx context.Context, hash string) (bool, error) { return s.Emblems.ShowsPicture(ctx, hash) })
	s.buildFeatures(deployment)
	s.Sweeper = sweep.New(s.DB, s.Blobs, s.Problems.FilesInUse, s.Submissions.FilesInUse, s.Showcases.FilesInUse, s.WriteUps.FilesInUse)
	s.Holders = personal.New(s.DB)
	s.Privacy = privacy.New(s.DB, s.Holders, s.Sweeper, s.Boards, s.Audit, s.Pictures, s.Contests)
	s.Merging = merging.New(s.DB, s.Holders, s.Audit, s.Accounts, s.Pictures, s.Contests)
	s.Retention = retention.New(s.DB, s.Audit, s.Inbox, s.Contests, s.Submissions, s.Privacy, s.Courses)
}

func (s *Site) buildPeople() {
	to := s.Config.Connections
	publicURL := strings.TrimSuffix(to.PublicURL, "/")
	var mailer *mail.Mailer
	if to.Mail.Server != "" {
		mailer = &mail.Mailer{Config: to.Mail, SiteURL: publicURL}
	}
	var directory account.Directory
	if to.LDAP.URL != "" {
		directory = to.LDAP.Check
	}
	if to.OIDC.Issuer != "" {
		s.Providers = append(s.Providers, to.OIDC.Provider(publicURL))
	}
	if to.CAS.URL != "" {
		s.Providers = append(s.Providers, to.CAS.Provider(publicURL))
	}
	if to.SAML.Metadata != "" {
		s.SAML = identity.NewSAML(to.SAML, publicURL, s.DB, s.Bus)
		s.Providers = append(s.Providers, s.SAML.Provider())
	}
	s.Providers = append(s.Providers, to.OAuth.Providers(publicURL)...)
	s.Accounts = account.New(s.DB, s.Bus, mailer, directory)
	s.Audit = audit.New(s.DB)
	s.Inbox = inbox.New(s.DB, s.Bus)
	s.Mailing = mailing.New(s.DB, s.Bus, s.Outbox, s.Accounts, mailer)
	s.Brand = brand.New(s.DB, s.Bus, s.Audit)
}

func (s *Site) buildCore(catalog []judge.Declared) {
	s.Problems = problem.New(s.DB, s.Bus, s.Blobs, func(ctx context.Context, held *problem.Problem) ([]int64, error) {
		return s.Contests.CoEditors(ctx, held)
	})
	s.Contests = contest.New(s.DB, s.Bus, s.Ledger, s.Audit, s.Accounts, s.Problems, contest.Questions{
		KnownLanguages: func(ctx context.Context) ([]string, error) { return s.Queue.KnownLanguages(ctx) },
		HasSubmissions: func(ctx context.Context, contestID, taskID int64) (bool, error) {
			return s.Submissions.AnyTo(ctx, contestID, taskID)
		},
		CountSubmissions: func(ctx context.Context, contestID int64, from, until time.Time) (int, error) {
			return s.Submissions.CountBetween(ctx, contestID, from, until)
		},
	})
	s.Devices = examdevice.New(s.DB, s.Bus, s.Audit)
	s.Tasks = tasklist.New(s.DB, s.Boards, s.Contests, unlock.New(s.Boards).Locked)
	s.Queue = queue.New(s.DB, s.Bus, s.Blobs, s.Ledger, s.Boards, s.Audit, s.Problems, s.Contests, catalog)
	s.Submissions = submission.New(s.DB, s.Blobs, s.Ledger, s.Boards, s.Audit, s.Accounts, s.Problems, s.Contests, s.Tasks, s.Queue)
	s.Runs = testrun.New(s.DB, s.Bus, s.Problems, s.Contests, s.Tasks, s.Queue, s.Submissions)
	s.Rejudges = rejudge.New(s.DB, s.Ledger, s.Boards, s.Audit, s.Problems, s.Contests, s.Queue, s.Submissions,
		func(ctx context.Context, contestID int64) (bool, error) {
			return s.Verification.Required(ctx, contestID)
		})
	hasBoughtHints := func(ctx context.Context, entrantID int64) (bool, error) {
		return s.Challenges.HasBoughtHints(ctx, entrantID)
	}
	s.Enrolment = enrolment.New(s.DB, s.Bus, s.Accounts, s.Contests, s.Submissions, hasBoughtHints)
}

func (s *Site) buildFeatures(deployment *instance.Deployment) {
	s.References = reference.New(s.DB, s.Blobs, s.Problems, s.Contests, s.Queue, s.Submissions)
	s.Editors = editor.New(s.DB, s.Blobs, s.Audit, s.Problems, s.Contests, s.References, s.Queue.Catalog(), s.ScratchDir)

	s.Clarifications = clarification.New(s.DB, s.Bus, s.Ledger, s.Boards, s.Audit, s.Contests, s.Inbox)
	s.Claims = claim.New(s.DB, s.Ledger, s.Boards, s.Submissions, s.Clarifications)
	s.Verification = verification.New(s.DB, s.Bus, s.Ledger, s.Boards, s.Audit, s.Queue, s.Submissions, s.Claims)
	s.Triage = triage.New(s.DB, s.Boards, s.Problems, s.Contests, s.Queue)
	s.Resubmissions = resubmission.New(s.DB, s.Problems, s.Submissions)
	s.Emblems = emblem.New(s.DB, s.Pictures, s.Contests)
	s.Shadows = shadow.New(s.DB, s.Bus, s.Boards, s.Problems, s.Contests, s.Enrolment, s.Queue, s.Submissions, s.Claims)
	s.Balloons = balloon.New(s.DB, s.Bus, s.Boards, s.Contests)
	s.Printing = printing.New(s.DB, s.Bus, s.Ledger, s.Boards, s.Audit, s.Contests, s.Config.PrintCommand)
	s.Results = results.New(s.DB, s.Ledger, s.Boards, s.Audit, s.Problems, s.Contests, s.Enrolment, s.Submissions, s.Rejudges,
		s.Clarifications, s.Verification)
	s.Virtual = virtual.New(s.DB, s.Boards, s.Contests, s.Submissions)
	s.Clics = clicsapi.New(s.Bus, s.Ledger, s.Problems, s.Contests, s.Queue, s.Submissions, s.Clarifications)

	s.Flags = flagcheck.New(s.DB, s.Ledger, s.Boards, s.Audit, s.Problems, s.Contests, s.Submissions)
	s.Instances = instance.New(s.DB, s.Bus, s.Blobs, s.Boards, s.Audit, s.Contests, s.Tasks, s.Flags, deployment)
	s.Challenges = challenge.New(s.DB, s.Blobs, s.Ledger, s.Boards, s.Audit, s.Problems, s.Contests, s.Tasks, s.Submissions, s.Flags,
		s.Instances)
	s.Webhooks = webhook.New(s.DB, s.Bus, s.Ledger, s.Boards, s.Audit, s.Contests)

	s.EntryForms = entryform.New(s.DB, s.Bus, s.Contests, s.Enrolment)
	s.Showcases = showcase.New(s.DB, s.Bus, s.Blobs, s.Contests)
	s.WriteUps = writeup.New(s.DB, s.Bus, s.Blobs, s.Contests)
	s.CTFd = ctfdapi.New(s.Boards, s.Accounts, s.Contests, s.Tasks, s.Submissions, s.Challenges, s.EntryForms, s.Clarifications)
	s.Courses = course.New(s.DB, s.Bus, s.Audit, s.Accounts, s.Contests, s.Enrolment)
	s.Grading = grading.New(s.DB, s.Ledger, s.Boards, s.Audit, s.Problems, s.Contests, s.Queue, s.Submissions, s.Enrolment, s.Courses, s.Inbox)
	s.Quizzes = quiz.New(s.DB, s.Bus, s.Ledger, s.Accounts, s.Problems, s.Contests, s.Tasks, s.Submissions, s.Grading.Released)
	s.Grading.HeldResults = s.Quizzes.Held
	s.Invitations = invitation.New(s.DB, s.Outbox, s.Audit, s.Accounts, s.Mailing, s.Courses)
	s.LMS = lms.New(s.DB, s.Bus, s.Outbox, s.Ledger, s.Audit, s.Accounts, s.Contests, s.Courses, s.Grading)

	s.Archive = archive.New(s.DB, s.Bus, s.Accounts, s.Problems, s.Contests, s.Submissions, s.Runs)
	s.Forum = forum.New(s.DB, s.Bus, s.Problems, s.Contests, s.Courses, s.Inbox)
	s.Training = training.New(s.DB, s.Problems, s.Archive, s.Courses)
	s.Search = search.New(s.DB, s.Bus, s.Problems, s.Contests, s.Tasks, s.Forum)

	s.Imports = importing.New(s.DB, s.Blobs, s.Audit, s.Accounts, s.Problems, s.Contests, s.Enrolment, s.Submissions, s.References,
		s.Challenges, s.EntryForms, s.Showcases, s.Courses, s.ScratchDir)
	s.StaticSites = staticsite.New(s.Blobs, s.Boards, s.Contests, s.Flags, s.Showcases, s.WriteUps)
	s.Checklist = checklist.New(s.Disk, s.Problems, s.Contests, s.Queue, s.References, s.Instances)
}
