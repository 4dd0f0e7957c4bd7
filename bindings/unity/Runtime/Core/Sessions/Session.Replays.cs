using System;
using System.IO;
using Lockstride.Interop;

namespace Lockstride
{
    public sealed unsafe partial class Session
    {
        private Stream recording;
        private byte[] recorded;

        /// <summary>A recording also ends by itself: with the match, at its size limit, or on a seek back.</summary>
        public bool IsRecording
        {
            get
            {
                uint isRecording;
                Api.lks_session_is_recording(Handle, &isRecording);
                return isRecording != 0;
            }
        }

        /// <summary>
        /// Records the verified ticks from now on. Updates append to the stream and flush it about once a second, so a
        /// crash costs no more than that. The session does not dispose it.
        /// </summary>
        public void StartRecording(Stream file, RecordSettings? settings = null)
        {
            if (file == null || !file.CanWrite)
            {
                throw new ArgumentException("The stream must be writable.", nameof(file));
            }
            RecordSettings chosen = (settings ?? RecordSettings.Default).Checked;
            Api.lks_session_start_recording(Handle, &chosen);
            recording = file;
            recorded ??= new byte[8192];
        }

        /// <summary>Ends the recording, if there is one, and writes its last bytes.</summary>
        public void StopRecording()
        {
            Api.lks_session_stop_recording(Handle);
            Record();
        }

        /// <summary>In playback, goes to a tick at once, or the nearest that there is. It raises no events.</summary>
        public void Seek(ulong tick)
        {
            using ThreadContext.Scope scope = ThreadContext.Enter(Game, this);
            scope.Finish(Api.lks_session_seek(Handle, tick, Status.CallbackFailed));
        }

        /// <summary>In playback: 100 is as recorded, 0 pauses, and 100,000 is the most.</summary>
        public void SetPlaybackSpeed(int percent) => Api.lks_session_set_playback_speed(Handle, (uint)percent);

        /// <summary>
        /// For development: runs each final tick again, also after a rewind by up to 120 ticks; 0 switches it off. The
        /// first tick that does not repeat makes <see cref="Update"/> throw, naming the field.
        /// </summary>
        public void SetSyncTest(int rewindTicks) => Api.lks_session_set_sync_test(Handle, (uint)rewindTicks);

        private void Record()
        {
            if (recording == null) return;
            try
            {
                bool hasWritten = false;
                for (int length; (length = PollRecording()) > 0; hasWritten = true)
                {
                    recording.Write(recorded, 0, length);
                }
                if (hasWritten) recording.Flush();
                if (!IsRecording) recording = null;
            }
            catch (Exception cause) when (cause is IOException || cause is ObjectDisposedException)
            {
                // What follows a gap is of no use, and must not reach a later recording.
                recording = null;
                Api.lks_session_stop_recording(Handle);
                while (PollRecording() > 0) { }
                var failure =
                    new IOException($"The recording has stopped, since its stream failed: {cause.Message}", cause);
                if (!isUpdating) throw failure;
                firstFailure ??= failure;
            }
        }

        private int PollRecording()
        {
            uint length;
            fixed (byte* bytes = recorded)
            {
                Api.lks_session_poll_recording(Handle, bytes, (uint)recorded.Length, &length);
            }
            return (int)length;
        }
    }
}
