name: witness
description: Find out whether a pull request's tests could ever fail without its changes
inputs:
  base:
    description: The commit that the change starts from. Empty for HEAD's first parent.
    default: ${{ github.event.pull_request.base.sha }}
  args:
    description: More flags for witness, separated by spaces
    default: ""
  fail:
    description: Whether an undriven change fails the job
    default: "true"
outputs:
  verdict:
    description: driven, undriven, no-tests, inconclusive or no-production-hunks
    value: ${{ steps.witness.outputs.verdict }}
  receipt:
    description: The path of the receipt
    value: ${{ steps.witness.outputs.receipt }}
runs:
  using: composite
  steps:
    - name: Install witness
      shell: bash
      run: |
        if ! command -v witness; then
          # From there, the toolchain that the project pins does not apply.
          cd "$GITHUB_ACTION_PATH"
          cargo install --locked --path . --root "$RUNNER_TEMP/witness"
          echo "$RUNNER_TEMP/witness/bin" >> "$GITHUB_PATH"
        fi
    - name: Witness the change
      id: witness
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        ARGS: ${{ inputs.args }}
        FAIL: ${{ inputs.fail }}
      run: |
        read -r -d '' -a flags <<< "$ARGS" || true
        receipt=$RUNNER_TEMP/witness-receipt.json
        status=0
        witness ${BASE:+--base "$BASE"} "${flags[@]}" --json > "$receipt" 2> "$receipt.error" || status=$?
        if [ "$status" -gt 1 ]; then
          jq -r '"::error title=witness::" + (.error | .message + "; " + .hint | gsub("%"; "%25") | gsub("[\r\n]"; " "))' \
            "$receipt.error"
          exit "$status"
        fi
        id=$(jq -r .run_id "$receipt")
        # A store of its own, as the flags may have named another.
        export WITNESS_STORE=$RUNNER_TEMP/witness-store
        witness import "$receipt" > /dev/null
        witness show "$id" --format github
        witness show "$id" --format markdown >> "$GITHUB_STEP_SUMMARY"
        printf 'verdict=%s\nreceipt=%s\n' "$(jq -r .verdict "$receipt")" "$receipt" >> "$GITHUB_OUTPUT"
        if [ "$FAIL" = true ]; then exit "$status"; fi
