# Runs a program whose driver is a pod too. It needs rbac.yaml.
apiVersion: batch/v1
kind: Job
metadata:
  name: hibana-driver
spec:
  backoffLimit: 0
  template:
    metadata:
      labels: {app.kubernetes.io/name: hibana, app.kubernetes.io/component: driver}
    spec:
      serviceAccountName: hibana-driver
      restartPolicy: Never
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: driver
          image: IMAGE
          args:
            - run
            - --cluster=k8s://
            - --image=IMAGE
            - --executors=2
            - wordcount
            - /opt/hibana/README.md
          resources:
            limits: {cpu: "1", memory: 2Gi}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - {name: tmp, emptyDir: {}}
