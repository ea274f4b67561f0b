# A host whose arguments are the command of a shell. Each script still gets a new process of that shell.
# What it saves is the folder, the pipes and the session of a cold run, which cost a third as much as a script does.
while read -r token file; do
    "$@" "$file" </dev/null
    echo "$token $?"
done
