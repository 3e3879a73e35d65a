package api

import (
	"podium/internal/core/examdevice"
	"podium/internal/http/route"
)

func init() {
	subject(func(a *api) {
		handle(a, "GET /contests/{contest}/devices", route.Observer, "List the devices that students are tied to, and those that were refused",
			func(c *route.Call, _ *nothing) (deviceList, error) {
				ties, err := a.Devices.List(c, c.Seat.ID)
				return deviceList{orEmpty(ties)}, err
			})
		handle(a, "DELETE /contests/{contest}/devices/{user}", route.Grader, "Let a student go on on another device",
			func(c *route.Call, _ *nothing) (nothing, error) {
				student, err := a.Accounts.ByName(c, c.Path("user"))
				if err != nil {
					return nothing{}, err
				}
				return nothing{}, a.Devices.Release(c, c.Seat, student)
			})
	})
}

type deviceList struct {
	Devices []examdevice.Tie `json:"devices"`
}
