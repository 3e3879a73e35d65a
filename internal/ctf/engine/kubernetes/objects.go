package kubernetes

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"podium/internal/ctf/engine"
)

type object = engine.Object

// describe returns the objects of a run, by their kinds.
func describe(plan engine.Plan) map[string]object {
	metadata := object{"name": engine.Name(plan.Run), "labels": plan.Labels()}
	var open, published []object
	secrets := map[string]string{}
	for _, c := range plan.Containers {
		for _, inside := range slices.Sorted(maps.Keys(c.Published)) {
			open = append(open, object{"port": inside})
			published = append(published, object{"name": fmt.Sprint("port-", inside), "port": inside, "nodePort": c.Published[inside]})
		}
	}
	pod := describePod(plan, secrets)
	return map[string]object{
		policies:   {"metadata": metadata, "spec": describePolicy(plan, open)},
		"secrets":  {"metadata": metadata, "stringData": secrets, "immutable": true},
		"services": {"metadata": metadata, "spec": object{"type": "NodePort", "selector": plan.Labels(), "ports": published}},
		"pods":     {"metadata": metadata, "spec": pod},
	}
}

// describePolicy lets anyone in at the open ports. No other instance can come, since none may go to a private address.
func describePolicy(plan engine.Plan, open []object) object {
	var out []object
	if plan.Internet {
		out = []object{
			{"to": []object{{"ipBlock": object{"cidr": "0.0.0.0/0", "except": engine.PrivateRanges}}}},
			{"ports": []object{{"port": 53, "protocol": "UDP"}, {"port": 53, "protocol": "TCP"}}},
		}
	}
	return object{
		"podSelector": object{"matchLabels": plan.Labels()}, "policyTypes": []string{"Ingress", "Egress"},
		"ingress": []object{{"ports": open}}, "egress": out,
	}
}

// describePod adds to secrets all that it refers to. The containers share the pod's address, so each name means loopback.
func describePod(plan engine.Plan, secrets map[string]string) object {
	var containers []object
	var names []string
	volumes := []object{{"name": "secrets", "secret": object{"secretName": engine.Name(plan.Run), "defaultMode": 0o444}}}
	for i, c := range plan.Containers {
		var variables, mounts []object
		for j, name := range slices.Sorted(maps.Keys(c.Env)) {
			key := fmt.Sprintf("env-%d-%d", i, j)
			secrets[key] = c.Env[name]
			from := object{"secretKeyRef": object{"name": engine.Name(plan.Run), "key": key}}
			variables = append(variables, object{"name": name, "valueFrom": from})
		}
		if c.FlagFile != "" {
			secrets["flag"] = c.Flag + "\n"
			mounts = append(mounts, object{"name": "secrets", "subPath": "flag", "mountPath": c.FlagFile, "readOnly": true})
		}
		for j, folder := range c.Tmpfs {
			name := fmt.Sprintf("memory-%d-%d", i, j)
			volumes = append(volumes, object{"name": name, "emptyDir": object{"medium": "Memory"}})
			mounts = append(mounts, object{"name": name, "mountPath": folder})
		}
		for _, name := range append([]string{c.Name}, c.Aliases...) {
			names = append(names, hostName(name))
		}
		memory := fmt.Sprint(c.MemoryMB, "Mi")
		containers = append(containers, object{
			"name": fmt.Sprintf("%.50s-%d", strings.ReplaceAll(hostName(c.Name), ".", "-"), i), "image": c.Image, "imagePullPolicy": "IfNotPresent",
			"command": literal(c.Entrypoint), "args": literal(c.Command), "workingDir": c.WorkingDir, "env": variables, "volumeMounts": mounts,
			"securityContext": describeSecurity(c), "resources": object{
				"limits": object{"memory": memory, "cpu": fmt.Sprintf("%.0fm", c.CPUs*1000), "ephemeral-storage": "2Gi"},
				// Instances are mostly idle, and their limits would otherwise be kept free for them.
				"requests": object{"memory": fmt.Sprint(c.MemoryMB/4, "Mi"), "cpu": "10m", "ephemeral-storage": "16Mi"},
			},
		})
	}
	pod := object{
		"containers": containers, "volumes": volumes, "hostAliases": []object{{"ip": "127.0.0.1", "hostnames": names}},
		"automountServiceAccountToken": false, "enableServiceLinks": false, "dnsPolicy": "Default", "terminationGracePeriodSeconds": 1,
	}
	if !plan.Internet {
		// A policy never keeps a pod from its own node, whose name server would be a way out. Any other would make lookups hang.
		pod["dnsPolicy"], pod["dnsConfig"] = "None", object{"nameservers": []string{"127.0.0.1"}}
	}
	return pod
}

// hostName returns a name in the only letters that the cluster takes for one.
func hostName(name string) string {
	return strings.TrimRight(strings.ToLower(strings.ReplaceAll(name, "_", "-")), ".-")
}

// literal keeps the kubelet from filling variables into a command.
func literal(words []string) (escaped []string) {
	for _, word := range words {
		escaped = append(escaped, strings.ReplaceAll(word, "$", "$$"))
	}
	return escaped
}

func describeSecurity(c engine.Container) object {
	security := object{
		"privileged": c.Privileged, "readOnlyRootFilesystem": c.ReadOnly, "seccompProfile": object{"type": "RuntimeDefault"},
		"capabilities": object{"add": c.Capabilities, "drop": c.Dropped()},
	}
	if c.Unconfined {
		security["seccompProfile"], security["appArmorProfile"] = object{"type": "Unconfined"}, object{"type": "Unconfined"}
	}
	if c.NoNewPrivileges {
		security["allowPrivilegeEscalation"] = false
	}
	user, group, _ := strings.Cut(c.User, ":")
	for field, id := range map[string]string{"runAsUser": user, "runAsGroup": group} {
		// A name goes as it is, so that the cluster refuses it rather than running the container as another user.
		if number, err := strconv.Atoi(strings.Replace(id, "root", "0", 1)); err == nil {
			security[field] = number
		} else if id != "" {
			security[field] = id
		}
	}
	return security
}
