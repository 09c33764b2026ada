#!/bin/sh
# Topos with nothing but curl: create an environment, teach it, ask it, see why, and undo.
#
#     example.sh FOLDER PICTURE [ENVIRONMENT]
#
# FOLDER has a folder of .jpg files for each place. TOPOS_URL and TOPOS_TOKEN are used if set.
set -eu
folder=${1:?give a folder that has a folder of .jpg files for each place}
picture=${2:?give a picture to ask about}
environment=${TOPOS_URL:-http://127.0.0.1:7450}/v1/environments/${3:-example}

call() {
    # A token in the arguments would show in the list of processes.
    echo "${TOPOS_TOKEN:+Authorization: Bearer $TOPOS_TOKEN}" |
        curl --silent --show-error --fail-with-body --header @- "$@"
    printf '\n\n'
}

echo '# Create it. Repeating this is harmless.'
call --request PUT "$environment"

echo '# Teach one batch. Each field is named for a place: --form kitchen=@k1.jpg'
set --
for file in "$folder"/*/*.jpg; do
    place=$(basename "$(dirname "$file")")
    set -- "$@" --form "$place=@\"$file\""
done
call "$@" "$environment/batches?robot=minnie"

echo '# Ask where a picture was taken. The place is null if it is not recognised.'
call --data-binary "@$picture" "$environment/predict"

echo '# Ask as a robot, which adds tracking, and see the taught frames behind the answer.'
call --data-binary "@$picture" "$environment/predict?robot=minnie&explain=true"

echo '# List three of the frames that the model keeps.'
call "$environment/vectors?limit=3"

echo '# See what undoing all that this robot taught would do.'
call --json '{"robot": "minnie", "since": 0, "dry_run": true}' "$environment/retractions"
