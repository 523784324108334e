# The commands that made format-1-files.zip, with the varve of commit 4cc7517 on the PATH.
mkdir -p /tmp/varve-kept/in && cd /tmp/varve-kept/in
mkdir -p dated/2026-01-31 regions/date=2026-01-31/region=east json events notes
printf 'id,v\n1,a\n' >dated/2026-01-31/branch_201203.csv
printf 'id,n\n1,5\n' >regions/date=2026-01-31/region=east/part-0.csv
printf '{"id":1,"a":{"z":1,"b":2}}\n{"id":2,"a":{"b":2,"z":1}}\n' >json/2026-01-31.jsonl
printf '{"id":1,"t":"2026-01-01","a":{"z":1,"b":2}}\n{"id":1,"t":"2026-01-02","a":{"b":2,"z":1}}\n' >events/log.jsonl
printf 'id,Total Doses,Some Rate\n1,"10,1\n2,5,1\n3,7",1\n\n* Some offices report a day late.,,\n' >notes/2026-01-31.csv
cd ..
for name in dated regions json; do varve track $name in/$name --key id; done
varve track events in/events --key id --events --as-of-column t
varve track notes in/notes --key id --rename 'Total Doses=doses' --ignore 'Some Rate'
mv in lake/_in && cd lake && rm -r varve_batches _varve && zip -qrDX ../format-1-files.zip .
