package dev.hibana.hadoop.jobs;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.ipc.ProtocolSignature;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.ClusterMetrics;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.QueueAclsInfo;
import org.apache.hadoop.mapreduce.QueueInfo;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskTrackerInfo;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.security.token.delegation.DelegationTokenIdentifier;
import org.apache.hadoop.mapreduce.v2.LogParams;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.security.token.Token;

/** The part of Hadoop's client protocol that is about a shared cluster, answered for a program that has its own. */
abstract class SingleQueue implements ClientProtocol {
    @Override
    public long getProtocolVersion(String protocol, long clientVersion) {
        return versionID;
    }

    @Override
    public ProtocolSignature getProtocolSignature(String protocol, long clientVersion, int clientMethodsHash)
            throws IOException {
        return ProtocolSignature.getProtocolSignature(this, protocol, clientVersion, clientMethodsHash);
    }

    @Override
    public Cluster.JobTrackerStatus getJobTrackerStatus() {
        return Cluster.JobTrackerStatus.RUNNING;
    }

    /** Programs size their jobs by this, so it is the local runner's answer, and does not vary with the machine. */
    @Override
    public ClusterMetrics getClusterMetrics() {
        return new ClusterMetrics(0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0);
    }

    @Override
    public long getTaskTrackerExpiryInterval() {
        return 0;
    }

    @Override
    public TaskTrackerInfo[] getActiveTrackers() {
        return new TaskTrackerInfo[0];
    }

    @Override
    public TaskTrackerInfo[] getBlacklistedTrackers() {
        return new TaskTrackerInfo[0];
    }

    @Override
    public AccessControlList getQueueAdmins(String queue) {
        return new AccessControlList(" ");
    }

    @Override
    public QueueInfo getQueue(String name) {
        return new QueueInfo(name, "");
    }

    @Override
    public QueueInfo[] getQueues() {
        return new QueueInfo[] {getQueue(JobConf.DEFAULT_QUEUE_NAME)};
    }

    @Override
    public QueueInfo[] getRootQueues() {
        return getQueues();
    }

    @Override
    public QueueInfo[] getChildQueues(String name) {
        return new QueueInfo[0];
    }

    @Override
    public QueueAclsInfo[] getQueueAclsForCurrentUser() {
        return new QueueAclsInfo[0];
    }

    @Override
    public TaskCompletionEvent[] getTaskCompletionEvents(JobID job, int from, int most) {
        return TaskCompletionEvent.EMPTY_ARRAY;
    }

    @Override
    public TaskReport[] getTaskReports(JobID job, TaskType type) {
        return new TaskReport[0];
    }

    @Override
    public String[] getTaskDiagnostics(TaskAttemptID attempt) {
        return new String[0];
    }

    @Override
    public void setJobPriority(JobID job, String priority) {
        throw Unsupported.call("Changing a running job's priority");
    }

    @Override
    public boolean killTask(TaskAttemptID attempt, boolean fail) {
        throw Unsupported.call("Killing one task");
    }

    @Override
    public String getJobHistoryDir() {
        throw Unsupported.call("The job history");
    }

    @Override
    public LogParams getLogFileParams(JobID job, TaskAttemptID attempt) {
        throw Unsupported.call("Fetching a task's log");
    }

    @Override
    public Token<DelegationTokenIdentifier> getDelegationToken(Text renewer) {
        throw Unsupported.call("A job tracker's delegation token");
    }

    @Override
    public long renewDelegationToken(Token<DelegationTokenIdentifier> token) {
        throw Unsupported.call("A job tracker's delegation token");
    }

    @Override
    public void cancelDelegationToken(Token<DelegationTokenIdentifier> token) {
        throw Unsupported.call("A job tracker's delegation token");
    }
}
