package fault

import "net/http"

var statuses = map[Kind]int{
	KindInvalid:     http.StatusUnprocessableEntity,
	KindSignedOut:   http.StatusUnauthorized,
	KindForbidden:   http.StatusForbidden,
	KindNotFound:    http.StatusNotFound,
	KindConflict:    http.StatusConflict,
	KindTooLarge:    http.StatusRequestEntityTooLarge,
	KindTooFast:     http.StatusTooManyRequests,
	KindUnavailable: http.StatusServiceUnavailable,
}

// Status returns the HTTP status that stands for the kind.
func (k Kind) Status() int { return statuses[k] }

// KindOfStatus returns the kind that an HTTP status stands for, or 0.
func KindOfStatus(status int) Kind {
	for kind, candidate := range statuses {
		if candidate == status {
			return kind
		}
	}
	return 0
}
