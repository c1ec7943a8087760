# What a driver with `--cluster k8s://` may do in its namespace. Executors use no account.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: hibana-driver
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: hibana-driver
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, get, patch, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, delete]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: hibana-driver
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: hibana-driver
subjects:
  - kind: ServiceAccount
    name: hibana-driver
