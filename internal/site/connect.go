package site

import (
	"context"
	"strconv"

	"podium/internal/authoring/reference"
	"podium/internal/core/contest"
	"podium/internal/core/rejudge"
	"podium/internal/core/submission"
	"podium/internal/core/testrun"
	"podium/internal/hall/clarification"
	"podium/internal/model/spec"
	"podium/internal/people/inbox"
	"podium/internal/people/mailing"
	"podium/internal/store/db"
	"podium/internal/teaching/invitation"
	"podium/internal/teaching/lms"
)

// connect tells each service of what happens in the others.
func (s *Site) connect() {
	// The kinds of problem that are decided by the request.
	s.Submissions.DecideWith(spec.Flag, s.Flags.Decide)
	s.Submissions.DecideWith(spec.QuizKind, s.Quizzes.Decide)

	// Who builds each job of the queue, and takes its result.
	s.Queue.Serve(submission.Jobs, s.Verification)
	s.Queue.Serve(testrun.Jobs, s.Runs)
	s.Queue.Serve(rejudge.Jobs, s.Rejudges)
	s.Queue.Serve(reference.Jobs, s.References)

	// What follows a change in that change's own transaction.
	s.Accounts.RoleGiven.Add(s.Audit.RecordGroupRole)
	s.Accounts.RoleKept.Add(s.Audit.RecordKeptRole)
	s.Accounts.FactorRemoved.Add(s.Audit.RecordFactorRemoval)
	s.Contests.Opening.Add(s.Devices.Tie)
	s.Problems.Saved.Add(s.Archive.FollowProblem, s.Search.IndexProblem, s.Tasks.FollowProblem, s.Quizzes.FollowProblem)
	s.Problems.Saved.Add(s.Submissions.FollowProblem)
	s.Problems.Saved.Add(s.Instances.FollowProblem)
	s.Grading.ReleaseChanged.Add(s.Quizzes.Regrade)
	s.Contests.ChangedAfterEnd.Add(s.Archive.FollowContest)
	s.Submissions.Archived.Add(s.Archive.FollowNew)
	s.Submissions.VerdictChanged.Add(s.Archive.FollowVerdict)
	s.Contests.ScoreLowered.Add(s.Grading.KeepGradesInScale)
	s.Contests.TimerChanged.Add(s.Enrolment.FollowTimer)
	s.Courses.LeftStaff.Add(s.Forum.WithdrawQuestions)
	s.Enrolment.Entering.Add(s.EntryForms.TakeAnswers)
	s.Courses.TaskCopied.Add(s.Grading.CopyRubric)
	s.Submissions.BeforeRuling.Add(s.Grading.KeepGrade)
	s.Rejudges.Closed.Add(s.Archive.FollowRejudge)
	s.Forum.Written.Add(s.Search.IndexPost)
	s.Contests.SavingEntrant.Add(s.Emblems.Complete)
	s.Enrolment.CountriesNamed.Add(s.Emblems.TakeCountries)

	// What a judge's claim keeps other judges from.
	s.Submissions.Deciding.Add(s.Claims.DecideSubmission)
	s.Clarifications.Answering.Add(s.Claims.DecideQuestion)

	// Who may refuse power over an account.
	s.Accounts.CustodyClaimed.Add(s.Contests.CheckCustody, s.Courses.CheckCustody)

	s.connectDeleting()
	s.connectOutbox()
	s.connectPersonal()

	// What is woken after a commit on this node.
	s.Rejudges.Closed.Add(func(ctx context.Context, contestIDs []int64) error {
		for _, id := range contestIDs {
			db.AfterCommit(ctx, func() { s.Results.Review(id) })
		}
		return nil
	})
	s.Ledger.Follow(s.Webhooks.Follow)

	// What is woken after a commit on any node.
	s.Ledger.Watch(func(contestID, _ int64) {
		s.Results.Review(contestID)
		s.Clics.Wake(contestID)
	})
	// A contest's title, medals and messages are not in its ledger.
	s.onContest(contest.ChangedTopic, s.Clics.Wake)
	s.onContest(clarification.SentTopic, s.Clics.Wake)
	s.onContest(clarification.SentTopic, s.Results.Review)
}

// connectDeleting has each owner of rows delete those that belong to something that goes. What refers to a
// submission comes before the submissions.
func (s *Site) connectDeleting() {
	s.Contests.Deleting.Add(
		s.Enrolment.ForgetContest, s.Rejudges.ForgetContest, s.Flags.ForgetContest, s.Challenges.ForgetContest, s.Webhooks.ForgetContest,
		s.Clarifications.ForgetContest, s.Balloons.ForgetContest, s.Printing.ForgetContest, s.Results.ForgetContest, s.Virtual.ForgetContest,
		s.Quizzes.ForgetContest, s.Grading.ForgetContest, s.Courses.ForgetContest, s.Submissions.ForgetContest, s.releaseAvatars,
		s.Instances.ForgetContest,
	)
	s.Contests.Deleting.Add(s.EntryForms.ForgetContest, s.Showcases.ForgetContest, s.WriteUps.ForgetContest)
	s.Contests.Deleting.Add(
		s.Claims.ForgetContest, s.Verification.ForgetContest, s.Triage.ForgetContest, s.Emblems.ForgetContest, s.Shadows.ForgetContest,
	)
	s.Contests.Deleting.Add(s.Devices.ForgetContest)
	s.Problems.Deleting.Add(
		s.Rejudges.ForgetProblem, s.Forum.ForgetProblem, s.Search.ForgetProblem, s.Submissions.ForgetProblem, s.Archive.ForgetProblem,
	)
	s.Courses.Deleting.Add(s.Training.ForgetCourse, s.Forum.ForgetCourse)
	s.Submissions.Deleting.Add(s.Rejudges.ForgetSubmissions, s.Grading.ForgetSubmissions, s.Archive.ForgetSubmissions)
	s.Forum.Deleting.Add(s.Search.ForgetPosts)
}

// connectOutbox says what leaves the site as mail or as a grade, and who sends it.
func (s *Site) connectOutbox() {
	s.Outbox.SendWith(mailing.News, s.Mailing.SendNews)
	s.Outbox.SendWith(invitation.Mails, s.Invitations.Send)
	s.Outbox.SendWith(lms.Grades, s.LMS.Send)

	s.Inbox.Sent.Add(s.Mailing.Follow)
	s.Mailing.QuoteWith(s.Grading.QuoteRelease, inbox.GradesReleased)
	s.Mailing.QuoteWith(s.Clarifications.Quote, inbox.Announced, inbox.QuestionAnswered)
	s.Mailing.QuoteWith(s.Forum.QuotePost, inbox.StaffPosted, inbox.StaffReplied)
	s.Mailing.QuoteWith(s.Forum.QuoteThread, inbox.QuestionAsked)

	s.Grading.ReleaseChanged.Add(s.LMS.FollowHomework)
	s.Grading.Adjusted.Add(s.LMS.FollowHomework)
	s.Ledger.Watch(func(contestID, _ int64) { s.LMS.Wake(contestID) })

	s.Contests.Deleting.Add(s.LMS.ForgetContest)
	s.Courses.Deleting.Add(s.LMS.ForgetCourse, s.Invitations.ForgetCourse)
}

// connectPersonal lists all who hold something of people. Those in the first line find out who a person is, each from those before it.
func (s *Site) connectPersonal() {
	s.Holders.Add(s.Accounts.Personal(), s.Courses.Personal(), s.Submissions.Personal(), s.Enrolment.Personal(), s.Contests.Personal(),
		s.Ledger.Personal())
	s.Holders.Add(s.Retries.Personal(), s.Outbox.Personal(), s.Audit.Personal(), s.Inbox.Personal(), s.Mailing.Personal())
	s.Holders.Add(s.Pictures.Personal(), s.Problems.Personal(), s.Queue.Personal(), s.Rejudges.Personal(), s.Devices.Personal())
	s.Holders.Add(s.Clarifications.Personal(), s.Balloons.Personal(), s.Printing.Personal(), s.Virtual.Personal(), s.Results.Personal())
	s.Holders.Add(s.Claims.Personal())
	s.Holders.Add(s.Challenges.Personal(), s.EntryForms.Personal(), s.Instances.Personal(), s.Webhooks.Personal(), s.WriteUps.Personal())
	s.Holders.Add(s.Grading.Personal(), s.Quizzes.Personal(), s.LMS.Personal())
	s.Holders.Add(s.Archive.Personal(), s.Forum.Personal(), s.Training.Personal())

	s.WriteUps.Discarded.Add(s.Sweeper.NoteErased)
	s.Inbox.Retracted.Add(s.Mailing.Retract)
	s.Retention.Erasing.Add(s.Quizzes.ForgetContest)
	s.Courses.Deleting.Add(s.Retention.ForgetCourse)
}

// onContest listens to a topic whose messages are contests' ids.
func (s *Site) onContest(topic string, listen func(contestID int64)) {
	s.Bus.Subscribe(topic, func(message string) {
		if id, err := strconv.ParseInt(message, 10, 64); err == nil {
			listen(id)
		}
	})
}
