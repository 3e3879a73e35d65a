# The namespace in which Podium runs challenges, and all the rights that it needs. docs/services.md explains it.
apiVersion: v1
kind: Namespace
metadata:
  name: challenges
  labels:
    # Change this to privileged for challenges that need privileges, such as those in pwn.red/jail.
    pod-security.kubernetes.io/enforce: baseline
---
# Challenges run as this account. It has no rights, and their pods get no token of it.
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: challenges}
automountServiceAccountToken: false
---
# Give Podium's own pods "serviceAccountName: podium", in the namespace where they run.
apiVersion: v1
kind: ServiceAccount
metadata: {name: podium, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: podium, namespace: challenges}
rules:
  - {apiGroups: [""], resources: [pods, secrets, services], verbs: [create, get, list, delete]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [create, get, list, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: podium, namespace: challenges}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: podium}
subjects:
  - {kind: ServiceAccount, name: podium, namespace: default}
