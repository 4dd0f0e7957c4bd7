using System.Text;
using Lockstride;
using UnityEngine;

public class Lobby : MonoBehaviour
{
    [SerializeField] LockstrideManager manager;

    public string Password { get; set; } = "";
    public string Status { get; private set; }

    void Awake()
    {
        manager.Starting += options =>
        {
            options.Seed = 1;
            if (options.Mode == SessionMode.Client) options.Credentials = Encoding.UTF8.GetBytes(Password);
            options.Admit = applicant =>
            {
                if (applicant.IsLocal) return;
                if (Encoding.UTF8.GetString(applicant.Credentials) != Password) applicant.Refuse("wrong password");
            };
        };
        manager.Noticed += notice => Status = $"{notice.Kind} {notice.Text}";
        manager.Started += session =>
        {
            if (!session.IsAuthority) return;
            session.SetBotSampler((ref WalkInput input, InputContext context) => input.X = 1);
            session.AddBot();
        };
    }

    public void Host() => manager.StartMatch(SessionMode.Host);

    public void Join(string address)
    {
        manager.Address = address;
        manager.StartMatch(SessionMode.Client);
    }
}
