package pages

import (
	"podium/internal/core/examdevice"
	"podium/internal/http/route"
)

func init() {
	subject(func(p *pages) { addPanel(p, "desk", 5, route.Observer, "exam-devices", p.loadDevices) })
}

// devicesData sets apart the students who have been refused on another device.
type devicesData struct{ Refused, Others []examdevice.Tie }

func (p *pages) loadDevices(c *route.Call) (*devicesData, error) {
	if !c.Seat.OneDevice {
		return nil, nil
	}
	ties, err := p.Devices.List(c, c.Seat.ID)
	data := &devicesData{}
	for _, tie := range ties {
		if tie.RefusedAt.IsZero() {
			data.Others = append(data.Others, tie)
		} else {
			data.Refused = append(data.Refused, tie)
		}
	}
	return data, err
}
